// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Labels/LabelSurfaces.h"
#include "halvix/Labels/NodeKernels.h"

namespace halvix::labels
{

/// What every rank knows of an image.
struct Piece
{
  int rank;
  std::optional<Index> block;
  bool sharesLastPlanes;
  unsigned flatAxes;
  ScalarType type;
  Point origin;
  std::array<Point, 3> steps;

  /// The voxels that are no ghosts. In a whole, those that are left to this piece.
  Extent owned;

  /// The piece whose type, origin and steps its whole has.
  Index model = -1;

  /// From its own indices to the model's, in which `whole` is given.
  Place shift{};
  Extent whole{};

  [[nodiscard]] Extent inWhole(const Extent& extent) const
  {
    return { extent.size,
      { extent.first[0] + shift[0], extent.first[1] + shift[1], extent.first[2] + shift[2] } };
  }

  [[nodiscard]] Extent share() const { return inWhole(owned); }
  [[nodiscard]] Placement placement() const;
  [[nodiscard]] Vector positionOf(const Place& voxel) const;
  [[nodiscard]] Vector indicesAt(const Vector& position) const;
};

/// Tells which images of all ranks make a whole. All ranks make it together.
struct Layout
{
  Layout(const Collectives& ranks, const std::vector<LabelImage>& images);

  /// In the order of the ranks. This rank's begin at `first`.
  std::vector<Piece> pieces;
  Index first = 0;
};

} // namespace halvix::labels
