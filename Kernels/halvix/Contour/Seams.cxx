// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Arrangement.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/NoData.h"

#include <algorithm>
#include <map>

namespace halvix
{
namespace
{

/// The face that `block` shares with `other`, unless it has ghost cells behind that.
Extent bareFaceOf(const contour::BlockOutline& block, const contour::BlockOutline& other)
{
  const Extent shared = overlap(block.owned, other.owned);
  int thinAxes = 0;
  bool isBare = false;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (shared.size[axis] == 1 && block.extent.size[axis] > 1)
    {
      ++thinAxes;
      isBare = shared.first[axis] == block.extent.first[axis] ||
        shared.end(axis) == block.extent.end(axis);
    }
  }
  return thinAxes == 1 && isBare ? shared : Extent{};
}

Seam seamOn(const Extent& face, const contour::BlockOutline& block, const Grid& grid)
{
  // The means of cells are NaN for the marker.
  const Marker marker(block.onCells ? std::nullopt : grid.missingValue, grid.values.type);
  Seam seam;
  seam.onCells = block.onCells;
  for (Index index = 0; index < face.samples(); ++index)
  {
    const Index sample = block.extent.numberOf(face.placeOf(index));
    const double value = grid.values.at(sample);
    if (isFinite(value) && !marker.matches(value) && !isSet(grid.hiddenSamples, sample))
    {
      seam.low = std::min(seam.low, value);
      seam.high = std::max(seam.high, value);
    }
  }
  return seam;
}

} // namespace

std::vector<Seam> findSeams(const std::vector<GridBlock>& blocks, const Collectives& ranks)
{
  struct Side
  {
    Index block;
    Index other;
    Seam seam;
  };
  const contour::Arrangement arrangement(blocks, ranks);
  const std::vector<contour::BlockOutline>& all = arrangement.blocks();
  std::vector<Side> sides;
  for (const auto& [block, other] : arrangement.neighbors(0))
  {
    if (all[block].rank == ranks.rank() && !bareFaceOf(all[block], all[other]).empty())
    {
      sides.push_back({ block, other, {} });
    }
  }
  parallelFor(static_cast<Index>(sides.size()), 1,
    [&](Index index, Index /*end*/)
    {
      const contour::BlockOutline& block = all[sides[index].block];
      sides[index].seam =
        seamOn(bareFaceOf(block, all[sides[index].other]), block, blocks[block.index].grid);
    });

  // The means of cells differ between the two sides, and an isovalue may lie between them.
  std::map<std::pair<Index, Index>, Seam> merged;
  for (const Side& side : ranks.concatenate(sides))
  {
    Seam& seam = merged[std::minmax(side.block, side.other)];
    seam = { std::min(seam.low, side.seam.low), std::max(seam.high, side.seam.high),
      side.seam.onCells };
  }
  std::vector<Seam> seams;
  seams.reserve(merged.size());
  for (const auto& [pair, seam] : merged)
  {
    seams.push_back(seam);
  }
  return seams;
}

std::vector<std::string> warningsOfSeams(
  const std::vector<Seam>& seams, const ContourParameters& parameters)
{
  bool hasCracks = false;
  bool hasCaps = false;
  for (const Seam& seam : seams)
  {
    for (const double isovalue : parameters.isovalues)
    {
      const bool below = seam.low < isovalue;
      const bool above = seam.high >= isovalue;
      hasCracks = hasCracks || (seam.onCells && below && above);
      hasCaps = hasCaps || (parameters.closeBorders && (parameters.insideOut ? below : above));
    }
  }
  std::vector<std::string> warnings;
  if (hasCracks)
  {
    warnings.emplace_back("The cell array is averaged within each block, so the surface has cracks "
                          "between the blocks. To close them, turn JoinBlocks on.");
  }
  if (hasCaps)
  {
    warnings.emplace_back("CloseBorders also puts caps between the blocks, inside the solid. To "
                          "leave those out, turn JoinBlocks on.");
  }
  return warnings;
}

} // namespace halvix
