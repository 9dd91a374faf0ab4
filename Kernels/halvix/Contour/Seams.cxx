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

/// One block's view of its seam with another.
struct Side
{
  Index block;
  Index other;
  Seam seam{};

  /// Bounds alone do not show that curved blocks touch.
  bool isCertain = true;
};

/// Widens the seam's range by the samples of `face` at whose places `counts` holds.
template <class Counts>
void includeSamples(const Extent& face, const contour::BlockOutline& block, const Grid& grid,
  const Counts& counts, Seam& seam)
{
  // The means of cells are NaN for the marker.
  const Marker marker(block.onCells ? std::nullopt : grid.missingValue, grid.values.type);
  seam.onCells = block.onCells;
  for (Index index = 0; index < face.samples(); ++index)
  {
    const Index sample = block.extent.numberOf(face.placeOf(index));
    const double value = grid.values.at(sample);
    if (counts(grid.extent.placeOf(sample)) && isFinite(value) && !marker.matches(value) &&
      !isSet(grid.hiddenSamples, sample))
    {
      seam.low = std::min(seam.low, value);
      seam.high = std::max(seam.high, value);
    }
  }
}

/// Blocks that do not conform have no face in common. This takes the block's outer samples that lie
/// within the bounds of the other's corners.
void measureContact(const contour::BlockOutline& block, const contour::BlockOutline& other,
  const Grid& grid, Side& side)
{
  using Kind = contour::BlockOutline::Kind;
  const contour::Layout layout(grid);
  const Box bounds = contour::boundsOfCorners(other);
  side.isCertain = block.kind != Kind::Curvilinear && other.kind != Kind::Curvilinear;
  const auto isWithin = [&](const Place& place)
  {
    const Vector position = layout.positionOf(place);
    for (int axis = 0; axis < 3; ++axis)
    {
      if (!(position[axis] >= bounds.low[axis] && position[axis] <= bounds.high[axis]))
      {
        return false;
      }
    }
    const auto isThere = [&](const Vector& corner)
    { return squaredLength(corner - position) <= other.tolerance * other.tolerance; };
    side.isCertain =
      side.isCertain || std::any_of(other.corners.begin(), other.corners.end(), isThere);
    return true;
  };
  for (int axis = 0; axis < 3; ++axis)
  {
    for (const Index end : { block.extent.first[axis], block.extent.end(axis) - 1 })
    {
      Extent face = block.owned;
      face.first[axis] = end;
      face.size[axis] = block.extent.size[axis] > 1;
      includeSamples(overlap(face, block.owned), block, grid, isWithin, side.seam);
    }
  }
}

std::vector<Side> ownSidesOf(const contour::Arrangement& arrangement, int rank)
{
  const std::vector<contour::BlockOutline>& all = arrangement.blocks();
  std::vector<Side> sides;
  for (const auto& [block, other] : arrangement.neighbors(0))
  {
    if (all[block].rank == rank && !bareFaceOf(all[block], all[other]).empty())
    {
      sides.push_back({ block, other });
    }
  }
  for (const auto& [one, another] : arrangement.nearby())
  {
    const Box first = contour::boundsOfCorners(all[one]);
    const Box second = contour::boundsOfCorners(all[another]);
    // Two versions of one grid are meant to be apart.
    const bool areVersions = first.low == second.low && first.high == second.high;
    for (const auto& [block, other] : { std::pair(one, another), std::pair(another, one) })
    {
      if (all[block].rank == rank && all[block].group != all[other].group && !areVersions)
      {
        sides.push_back({ block, other });
        sides.back().seam.conforms = false;
      }
    }
  }
  return sides;
}

} // namespace

std::vector<Seam> findSeams(const std::vector<GridBlock>& blocks, const Collectives& ranks)
{
  const contour::Arrangement arrangement(blocks, ranks);
  const std::vector<contour::BlockOutline>& all = arrangement.blocks();
  std::vector<Side> sides = ownSidesOf(arrangement, ranks.rank());
  parallelFor(static_cast<Index>(sides.size()), 1,
    [&](Index index, Index /*end*/)
    {
      Side& side = sides[index];
      const contour::BlockOutline& block = all[side.block];
      const Grid& grid = blocks[block.index].grid;
      if (side.seam.conforms)
      {
        includeSamples(
          bareFaceOf(block, all[side.other]), block, grid,
          [](const Place& /*place*/) { return true; }, side.seam);
      }
      else
      {
        measureContact(block, all[side.other], grid, side);
      }
    });

  // The means of cells differ between the two sides, and an isovalue may lie between them.
  std::map<std::pair<Index, Index>, Side> merged;
  for (const Side& side : ranks.concatenate(sides))
  {
    Side& both = merged.try_emplace(std::minmax(side.block, side.other), side).first->second;
    both.seam.low = std::min(both.seam.low, side.seam.low);
    both.seam.high = std::max(both.seam.high, side.seam.high);
    both.isCertain = both.isCertain || side.isCertain;
  }
  std::vector<Seam> seams;
  for (const auto& [pair, both] : merged)
  {
    if (both.isCertain)
    {
      seams.push_back(both.seam);
    }
  }
  return seams;
}

std::vector<std::string> warningsOfSeams(
  const std::vector<Seam>& seams, const ContourParameters& parameters)
{
  bool hasCracks = false;
  bool hasCaps = false;
  bool isBeyondJoining = false;
  for (const Seam& seam : seams)
  {
    for (const double isovalue : parameters.isovalues)
    {
      const bool below = seam.low < isovalue;
      const bool above = seam.high >= isovalue;
      const bool isCracked = seam.onCells && below && above;
      const bool isCapped = parameters.closeBorders && (parameters.insideOut ? below : above);
      hasCracks = hasCracks || (seam.conforms && isCracked);
      hasCaps = hasCaps || (seam.conforms && isCapped);
      isBeyondJoining = isBeyondJoining || (!seam.conforms && (isCracked || isCapped));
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
  if (isBeyondJoining)
  {
    warnings.emplace_back("The surface has cracks or caps between blocks that JoinBlocks cannot "
                          "join, since they overlap, or differ in their samples, in the directions "
                          "of their axes or in their types. Resample the dataset to an image to "
                          "get one surface.");
  }
  return warnings;
}

} // namespace halvix
