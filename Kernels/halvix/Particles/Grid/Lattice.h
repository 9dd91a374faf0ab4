// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/MigrationKernels.h"
#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::particles
{

/// The whole grid, and the cell list's geometry. It is the same on all ranks, so that a sample's
/// terms are summed in the same order however the grid is cut.
struct Lattice
{
  Extent whole;
  Point origin{};
  Point spacing{ 1, 1, 1 };
  double radius = 0;

  /// One over the radius, or 0 on a flat axis, so that distances ignore that axis.
  Point perRadius{};

  /// The factor that makes the smoothing kernel integrate to 1.
  double normalisation = 1;

  /// A little more than the radius, to cover rounding.
  double searchRadius = 0;

  Point cellOrigin{};
  Point perCell{};

  /// An estimate of the number of particles within the radius of a sample.
  double neighbours = 0;

  /// Whether the cells are so small that each cell's particles are merged into one.
  bool mergesCells = false;

  /// Whether the particles are coplanar but GridParameters::mayBeFlat forced a 3D grid.
  bool isThickened = false;

  [[nodiscard]] HALVIX_PORTABLE double sample(int axis, Index place) const
  {
    return origin[axis] + static_cast<double>(place) * spacing[axis];
  }

  /// The index of the cell that holds a coordinate, clamped to `cells`.
  [[nodiscard]] HALVIX_PORTABLE int cellOf(int axis, double coordinate, const Extent& cells) const
  {
    const double cell = (coordinate - cellOrigin[axis]) * perCell[axis];
    return static_cast<int>(std::min(std::max(static_cast<double>(cells.first[axis]), cell),
      static_cast<double>(cells.end(axis) - 1)));
  }

  /// The bounding box of `samples`, which is infinite on a flat axis.
  [[nodiscard]] Box boundsOf(const Extent& samples) const;

  /// The cells within the search radius of `samples`.
  [[nodiscard]] Extent cellsFor(const Extent& samples) const;
};

/// `space` holds the user's box, if there is one. `real` is the type of the positions.
Lattice latticeFor(const GridParameters& parameters, const PeriodicCell& space,
  const PositionStats& stats, ScalarType real, bool mayMerge);

} // namespace halvix::particles
