// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Unstructured/MeshSet.h"

#include <oneapi/tbb/parallel_sort.h>

namespace halvix::unstructured
{

/// Which meshes of the same dimension meet in the points that coincide.
enum class Joining
{
  PiecesOfABlock,
  All,

  /// The seams that PiecesOfABlock leaves open.
  DifferentBlocks
};

/// The points in which a rank's meshes meet other meshes, on any rank.
class SharedPoints
{
public:
  /// All ranks call this.
  SharedPoints(const MeshSet& meshes, const Collectives& ranks, Joining how);

  /// In ascending order.
  [[nodiscard]] const std::vector<Local>& of(std::size_t mesh) const { return points_[mesh]; }

  /// A number that a shared point has in all its meshes, or else -1.
  [[nodiscard]] Index numberOf(std::size_t mesh, Index point) const
  {
    return points_[mesh].empty() ? -1 : numbers_[mesh].as<Index>()[point];
  }

  Joining joining;

  /// On any rank.
  bool exist = false;

private:
  std::vector<std::vector<Local>> points_;
  std::vector<Array> numbers_;
};

/// Brings the entries of all ranks that have the same `key`, an array of integers, together, and
/// lets `merge(pointers)` change them. They come in the order of the ranks and of their lists. All
/// ranks call this.
template <class Entry, class Merge>
void mergeByKey(const Collectives& ranks, std::vector<Entry>& entries, const Merge& merge)
{
  const auto rankOf = [&](const Entry& entry)
  {
    std::uint64_t hash = 0;
    for (const auto part : entry.key)
    {
      hash = mixBits(hash + static_cast<std::uint64_t>(part));
    }
    return hash % static_cast<std::uint64_t>(ranks.size());
  };
  std::vector<std::vector<Entry>> lists(ranks.size());
  for (const Entry& entry : entries)
  {
    lists[rankOf(entry)].push_back(entry);
  }
  lists = ranks.allToAll(lists);

  std::vector<std::pair<Entry*, Index>> order;
  for (std::vector<Entry>& list : lists)
  {
    for (Entry& entry : list)
    {
      order.emplace_back(&entry, order.size());
    }
  }
  const auto precedes = [](const auto& a, const auto& b)
  { return std::tie(a.first->key, a.second) < std::tie(b.first->key, b.second); };
  onHostThreads([&] { tbb::parallel_sort(order, precedes); });
  std::vector<Entry*> alike;
  for (std::size_t index = 0; index < order.size(); ++index)
  {
    alike.push_back(order[index].first);
    if (index + 1 == order.size() || order[index + 1].first->key != alike[0]->key)
    {
      merge(alike);
      alike.clear();
    }
  }

  lists = ranks.allToAll(lists);
  std::vector<std::size_t> taken(ranks.size());
  for (Entry& entry : entries)
  {
    const auto rank = rankOf(entry);
    entry = lists[rank][taken[rank]++];
  }
}

} // namespace halvix::unstructured
