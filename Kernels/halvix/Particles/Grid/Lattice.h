// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/MigrationKernels.h"
#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::particles
{

/// The whole grid, and the cells that particles are sorted into for it. All ranks have the same, so
/// that a sample's sum has one order however the grid is cut.
struct Lattice
{
  Extent whole;
  Point<double> origin{};
  Point<double> spacing{ 1, 1, 1 };
  double radius = 0;

  /// One over the radius, or 0 on a flat axis, whose coordinates count for nothing.
  Point<double> perRadius{};

  /// What makes the kernel integrate to 1.
  double normalisation = 1;

  /// A little more than the radius, to cover rounding.
  double reach = 0;

  Point<double> cellOrigin{};
  Point<double> perCell{};

  /// The particles in reach of an average sample.
  double neighbours = 0;

  /// Whether the cells are so small that the particles of each count as one.
  bool mergesCells = false;

  /// Whether the particles lie in a plane, and the grid was not allowed to.
  bool isThickened = false;

  [[nodiscard]] HALVIX_PORTABLE double sample(int axis, Index place) const
  {
    return origin[axis] + static_cast<double>(place) * spacing[axis];
  }

  /// The cell of a coordinate, within some of the cells.
  [[nodiscard]] HALVIX_PORTABLE int cellOf(int axis, double coordinate, const Extent& cells) const
  {
    const double cell = (coordinate - cellOrigin[axis]) * perCell[axis];
    return static_cast<int>(std::min(std::max(static_cast<double>(cells.first[axis]), cell),
      static_cast<double>(cells.end(axis) - 1)));
  }

  /// From the first of some samples to the last, and without end on a flat axis.
  [[nodiscard]] Box boundsOf(const Extent& samples) const;

  /// The cells in reach of some samples.
  [[nodiscard]] Extent cellsFor(const Extent& samples) const;
};

/// `space` has the given box, if there is one, and the positions are of type `real`.
Lattice latticeFor(const GridParameters& parameters, const Space& space, const Census& census,
  ScalarType real, bool mayMerge);

} // namespace halvix::particles
