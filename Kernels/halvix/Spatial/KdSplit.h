// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/PeriodicCell.h"

#include <optional>
#include <utility>
#include <vector>

// Ways to cut space into one box for each block. A BoxTree then finds the box that holds a point.

namespace halvix
{

/// A cell of the k-d tree, and the range of blocks that will tile it.
struct KdCell
{
  Box box;
  int firstBlock;
  int blocks;

  [[nodiscard]] int blocksBelow() const { return blocks / 2; }
};

/// A cell's cut, and its children's indices on the next level, or `nowhere` for a finished child.
template <class Real>
struct Cut
{
  Real position = 0;
  int axis = 0;
  Slot below = nowhere;
  Slot above = nowhere;
};

/// Cuts a part of PeriodicCell::extendedBox() into a grid of near-cubic boxes.
std::vector<Box> divideEvenly(const Box& extended, const PeriodicCell& space, int blocks);

/// Cuts PeriodicCell::extendedBox(), a whole level of the k-d tree at a time. The rule
/// `chooseCuts(cells, cutsOfLastLevel)` returns an optional position and axis for each cell. A cell
/// without one is divided evenly.
template <class Real, class Rule>
std::vector<Box> kdSplit(const PeriodicCell& space, int blocks, const Rule& chooseCuts)
{
  std::vector<Box> boxes(blocks);
  std::vector<KdCell> nextLevel;
  const auto add = [&](const KdCell& cell)
  {
    if (cell.blocks == 1)
    {
      boxes[cell.firstBlock] = cell.box;
      return nowhere;
    }
    nextLevel.push_back(cell);
    return static_cast<Slot>(nextLevel.size() - 1);
  };
  add({ space.extendedBox(), 0, blocks });
  for (std::vector<Cut<Real>> cuts; !nextLevel.empty();)
  {
    const std::vector<KdCell> cells = std::exchange(nextLevel, {});
    for (const std::optional<Cut<Real>>& cut : chooseCuts(cells, std::exchange(cuts, {})))
    {
      const KdCell& cell = cells[cuts.size()];
      if (!cut)
      {
        const std::vector<Box> parts = divideEvenly(cell.box, space, cell.blocks);
        std::copy(parts.begin(), parts.end(), boxes.begin() + cell.firstBlock);
        cuts.emplace_back();
        continue;
      }
      KdCell below{ cell.box, cell.firstBlock, cell.blocksBelow() };
      KdCell above{ cell.box, cell.firstBlock + below.blocks, cell.blocks - below.blocks };
      below.box.high[cut->axis] = above.box.low[cut->axis] = cut->position;
      cuts.push_back({ cut->position, cut->axis, add(below), add(above) });
    }
  }
  return boxes;
}

/// A k-d split of all space that gives each box about as many of the samples, which must be finite.
std::vector<Box> kdSplitBySamples(std::vector<Vector> samples, int blocks);

} // namespace halvix
