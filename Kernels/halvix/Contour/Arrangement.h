// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/GridBlocks.h"
#include "halvix/Contour/Layout.h"
#include "halvix/Spatial/Geometry.h"

#include <utility>

namespace halvix::contour
{

/// What every rank knows of a block.
struct BlockOutline
{
  enum class Kind
  {
    Uniform,
    Rectilinear,
    Curvilinear
  };

  /// Its rank, and its place in that rank's list.
  int rank = 0;
  Index index = 0;

  Kind kind = Kind::Uniform;
  ScalarType valueType = ScalarType::Float32;
  ScalarType pointType = ScalarType::Float32;
  bool onCells = false;
  std::optional<double> missingValue;
  UniformGeometry uniform;

  /// As in Layout. The corners and the steps follow this order of the axes.
  std::array<int, 3> axes{};
  int dimensions = 3;

  /// All its samples, and those of the cells that are no ghosts, in the indices of its group. A
  /// block that owns nothing joins no other.
  Extent extent;
  Extent owned;

  /// The corners of `owned`, and at each the step from one sample to the next along each axis.
  std::array<Vector, 8> corners{};
  std::array<Frame, 8> steps{};

  /// Positions that are this close are the same.
  double tolerance = 0;

  /// The first block of those that it is joined with. The group has that block's indices.
  Index group = 0;

  /// What has been added to the block's own indices.
  Place shift{};
};

/// They are grown by the tolerance.
Box boundsOfCorners(const BlockOutline& block);

/// Where the blocks of all ranks lie among each other. Blocks that continue each other form a
/// group with one set of indices. Positions decide that, since blocks' own indices often start at
/// 0.
class Arrangement
{
public:
  using Pairs = std::vector<std::pair<Index, Index>>;

  /// All ranks must call this. Throws BadInput.
  Arrangement(const std::vector<GridBlock>& own, const Collectives& ranks);

  /// Ordered by position, so that nothing depends on the ranks that hold them.
  [[nodiscard]] const std::vector<BlockOutline>& blocks() const { return blocks_; }

  /// The sorted pairs of two blocks of a group, of which the second owns samples in the first or
  /// within `reach` layers of it.
  [[nodiscard]] Pairs neighbors(Index reach) const;

  /// Makes each block of the group a group of its own.
  void dissolve(Index group);

  /// The pairs of blocks whose corners have bounds that touch.
  [[nodiscard]] const Pairs& nearby() const { return nearby_; }

  /// The number of pairs of blocks that touch, but are not joined there.
  [[nodiscard]] Index unjoinedContacts() const;

private:
  void formGroups();

  std::vector<BlockOutline> blocks_;
  Pairs nearby_;
};

} // namespace halvix::contour
