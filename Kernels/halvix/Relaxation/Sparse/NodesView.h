// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Extent.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/PartitionPoint.h"
#include "halvix/Relaxation/Metric.h"
#include "halvix/Relaxation/Multigrid/CoarseningKernels.h"

// A sparse system has unknowns at some samples only, which are its nodes. Its time and memory
// follow their number.
namespace halvix::relaxation
{

constexpr Index samplesPerWord = 64;

/// Which samples are neighbours. `whole` starts at 0.
struct Lattice
{
  Extent whole;
  std::array<bool, 3> periodic{};

  /// Samples have neighbours only along these axes.
  std::array<bool, 3> linked{};

  /// Returns false if there is no such sample. On a periodic axis, `steps` may not exceed a period.
  [[nodiscard]] HALVIX_PORTABLE bool move(Place& place, int axis, Index steps) const
  {
    const Index size = whole.size[axis];
    Index& at = place[axis];
    at += steps;
    at += !periodic[axis] ? 0 : at < 0 ? size : at >= size ? -size : 0;
    return (linked[axis] || steps == 0) && at >= 0 && at < size;
  }

  /// Calls `visit(direction, neighbour)`. See Tile.h for the directions.
  template <class Visit>
  HALVIX_PORTABLE void forEachNeighbour(const Place& place, const Visit& visit) const
  {
    HALVIX_UNROLL
    for (int direction = 0; direction < directions; ++direction)
    {
      if (Place other = place; move(other, direction / 2, direction % 2 * 2 - 1))
      {
        visit(direction, other);
      }
    }
  }
};

/// The nodes that one subdomain knows: its own in the order of their samples, and then its ghosts.
struct NodesView
{
  Lattice lattice;
  Extent own;

  /// A bit for each own sample, and the number of nodes before each word.
  const std::uint64_t* words;
  const Local* before;

  /// Each own node's number among the own samples. The host's view lacks them.
  const Local* samples;
  Local count;

  /// The ghosts' numbers in the whole extent, in ascending order.
  const Index* ghosts;
  Local ghostCount;

  [[nodiscard]] HALVIX_PORTABLE Place placeOf(Index node) const
  {
    return own.placeOf(samples[node]);
  }

  /// The node at a sample that is own or near, or noNode.
  [[nodiscard]] HALVIX_PORTABLE Local nodeAt(const Place& place) const
  {
    if (own.contains(place))
    {
      const auto sample = static_cast<std::uint32_t>(own.numberOf(place));
      const std::uint64_t upToOwn = words[sample / samplesPerWord]
        << (63 - sample % samplesPerWord);
      return upToOwn >> 63 != 0 ? before[sample / samplesPerWord] + countBits(upToOwn) - 1 : noNode;
    }
    const Index sample = lattice.whole.numberOf(place);
    const Local low =
      partitionPoint(ghostCount, [&](Local ghost) { return ghosts[ghost] < sample; });
    return low < ghostCount && ghosts[low] == sample ? count + low : noNode;
  }

  /// Calls `visit(node, sample)` for a word's nodes, with their numbers among the own samples.
  template <class Visit>
  HALVIX_PORTABLE void forEachInWord(Index word, const Visit& visit) const
  {
    Local node = before[word];
    for (std::uint64_t left = words[word]; left != 0; left &= left - 1)
    {
      visit(node++, word * samplesPerWord + lowestBit(left));
    }
  }
};

} // namespace halvix::relaxation
