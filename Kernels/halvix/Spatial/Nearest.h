// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::spatial
{

constexpr int mostNeighbors = 128;

/// A subdomain's own sites, and then its ghosts, numbered as one list.
template <class Real>
struct Forest
{
  TreeView<Real> own;
  TreeView<Real> ghosts;

  [[nodiscard]] HALVIX_PORTABLE Vector at(Local site) const
  {
    const Site<Real> found =
      *(site < own.count ? own.sites + site : ghosts.sites + (site - own.count));
    return vectorOf(found);
  }
};

struct alignas(8) Candidate
{
  DistanceKey key;
  Local site;
};

/// On a GPU a search runs in blocks of this many threads, whose lists are interleaved in shared
/// memory. A list has a guard before its first entry, and a spare place after its last.
constexpr int searchThreads = 32;

constexpr Index sharedBytesOfSearch(int neighbors)
{
  return (neighbors + 2) * bytesOf<Candidate> * searchThreads;
}

class CandidateList
{
public:
  HALVIX_PORTABLE Candidate& operator[](int place)
  {
#ifdef __CUDA_ARCH__
    extern __shared__ Candidate lists[];
    return lists[(place + 1) * searchThreads + threadIdx.x];
#else
    return entries_[place + 1];
#endif
  }

private:
#ifndef __CUDA_ARCH__
  Candidate entries_[mostNeighbors + 2];
#endif
};

/// The sites nearest to one position, exactly, from the nearest on. Equal distances are ordered by
/// x, then y, then z.
template <class Real>
class Nearest
{
public:
  /// Sites with a key above `reach` do not count.
  HALVIX_PORTABLE Nearest(
    const Forest<Real>& forest, const Vector& query, int wanted, DistanceKey reach = anyDistance)
    : forest_(forest)
    , query_(query)
    , wanted_(wanted)
    , reach_(reach)
  {
    list_[-1] = { -1, noSite };
  }

  /// The query is own site `self`, which is left out.
  HALVIX_PORTABLE void searchAround(Local self)
  {
    // Most of its neighbours along the curve are right, so the walk starts with a short reach.
    Local first = self;
    Local end = self + 1;
    while (end - first <= wanted_ && end - first < forest_.own.count)
    {
      const bool goesUp = first == 0 || (end < forest_.own.count && (end - first) % 2 == 1);
      const Local site = goesUp ? end++ : --first;
      offer(keyTo(forest_.own.sites[site]), site);
    }
    walk(forest_.own, 0, first, end);
  }

  HALVIX_PORTABLE void searchOwn() { walk(forest_.own, 0, 0, 0); }
  HALVIX_PORTABLE void searchGhosts() { walk(forest_.ghosts, forest_.own.count, 0, 0); }

  /// For a caller who finds the sites some other way. Each may be offered once.
  HALVIX_PORTABLE void offer(DistanceKey key, Local site)
  {
    if (key > reach_)
    {
      return;
    }
    int place = size_;
    // Four at a time, since a GPU would wait for each load before it made the next.
    for (; place >= 4 && key < list_[place - 4].key; place -= 4)
    {
      const Candidate four[] = { list_[place - 4], list_[place - 3], list_[place - 2],
        list_[place - 1] };
      HALVIX_UNROLL
      for (int index = 0; index < 4; ++index)
      {
        list_[place - 3 + index] = four[index];
      }
    }
    Candidate before = list_[place - 1];
    for (; key < before.key; before = list_[--place - 1])
    {
      list_[place] = before;
    }
    for (; key == before.key && precedes(site, before.site); before = list_[--place - 1])
    {
      list_[place] = before;
    }
    list_[place] = { key, site };
    size_ = std::min(size_ + 1, wanted_);
    reach_ = size_ == wanted_ ? list_[wanted_ - 1].key : reach_;
  }

  [[nodiscard]] HALVIX_PORTABLE int size() const { return size_; }
  [[nodiscard]] HALVIX_PORTABLE Local site(int place) { return list_[place].site; }
  [[nodiscard]] HALVIX_PORTABLE Vector offset(int place)
  {
    return forest_.at(site(place)) - query_;
  }

  /// No site with a higher key could join them.
  [[nodiscard]] HALVIX_PORTABLE DistanceKey reach() const { return reach_; }

private:
  /// A Z-curve's tree can be thousands of nodes deep. With this many put off, the walk takes the
  /// smaller child first, which puts off at most 31 more.
  static constexpr int deep = 32;

  struct Postponed
  {
    DistanceKey key;
    Node node;
  };

  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyTo(Site<Real> site) const
  {
    return distanceKeyOf(squaredLength(vectorOf(site) - query_));
  }

  [[nodiscard]] HALVIX_PORTABLE bool precedes(Local site, Local other) const
  {
    const Vector one = forest_.at(site);
    const Vector two = forest_.at(other);
    const double first = squaredLength(one - query_);
    const double second = squaredLength(two - query_);
    if (first != second)
    {
      return first < second;
    }
    if (one.x != two.x)
    {
      return one.x < two.x;
    }
    return one.y != two.y ? one.y < two.y : one.z < two.z;
  }

  HALVIX_PORTABLE void scan(
    const TreeView<Real>& tree, Local leaf, Local firstNumber, Local firstSeen, Local endSeen)
  {
    const auto first = static_cast<Local>(tree.leafStarts[leaf]);
    const auto end = static_cast<Local>(tree.leafStarts[leaf + 1]);
    // This trims what was seen off either end. The test below catches it in the middle.
    const Local from = first >= firstSeen ? std::max(first, endSeen) : first;
    const Local to = end <= endSeen ? std::min(end, firstSeen) : end;

    // Marking first spares the host a branch, and lets a warp's threads insert at the same time.
    std::uint32_t marks = 0;
    for (Local site = from; site < to; ++site)
    {
      marks |= (keyTo(tree.sites[site]) <= reach_ ? 1U : 0U) << (site - from);
    }
    for (; marks != 0; marks &= marks - 1)
    {
      if (const Local site = from + lowestBit(marks); site < firstSeen || site >= endSeen)
      {
        offer(keyTo(tree.sites[site]), firstNumber + site);
      }
    }
  }

  HALVIX_PORTABLE void walk(
    const TreeView<Real>& tree, Local firstNumber, Local firstSeen, Local endSeen)
  {
    Postponed stack[2 * deep];
    int depth = 0;
    const auto resume = [&]
    {
      while (depth > 0)
      {
        if (const Postponed next = stack[--depth]; next.key <= reach_)
        {
          return next.node;
        }
      }
      return noNode;
    };
    for (Node node = tree.root; node != noNode;)
    {
      while (node >= 0)
      {
        const BvhNode inner = tree.nodes[node];
        const Postponed left{ inner.boxes[0].keyFrom(query_), inner.children[0] };
        const Postponed right{ inner.boxes[1].keyFrom(query_), inner.children[1] };
        const bool leftFirst =
          depth < deep ? left.key <= right.key : inner.leaves[0] <= inner.leaves[1];
        const Postponed now = leftFirst ? left : right;
        if (const Postponed later = leftFirst ? right : left; later.key <= reach_)
        {
          stack[depth++] = later;
        }
        node = now.key <= reach_ ? now.node : resume();
      }
      if (node != noNode)
      {
        scan(tree, ~node, firstNumber, firstSeen, endSeen);
        node = resume();
      }
    }
  }

  const Forest<Real>& forest_;
  Vector query_;
  int wanted_;
  int size_ = 0;
  DistanceKey reach_;
  CandidateList list_;
};

} // namespace halvix::spatial
