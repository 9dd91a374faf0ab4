// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Extent.h"
#include "halvix/Particles/Spline.h"
#include "halvix/Spatial/PeriodicCell.h"

namespace halvix::particles
{

/// The cells for the particles whose radii are at most `radius`, and above the next list's. They
/// are boxes before the tilt.
struct CellList
{
  double radius = 0;

  /// A little more than a particle reaches along each axis, to cover rounding.
  Point reach{};

  Point origin{};
  Point perCell{};

  /// A slab's cells, and the number of the first among those of all lists.
  Extent cells{};
  Index firstCell = 0;

  /// The index of the cell that holds a coordinate, clamped to `cells`.
  [[nodiscard]] HALVIX_PORTABLE int cellOf(int axis, double coordinate) const
  {
    const double cell = (coordinate - origin[axis]) * perCell[axis];
    return static_cast<int>(std::min(std::max(static_cast<double>(cells.first[axis]), cell),
      static_cast<double>(cells.end(axis) - 1)));
  }

  /// Calls `visit(first, end)` with the sorted particles of each row of cells that may reach the
  /// box from `low` to `high`.
  template <class Visit>
  HALVIX_PORTABLE void forEachRowNear(const Vector& low, const Vector& high,
    const std::uint32_t* cellStarts, const Visit& visit) const
  {
    std::array<int, 3> first{};
    std::array<int, 3> last{};
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      first[axis] = cellOf(axis, low[axis] - reach[axis]);
      last[axis] = cellOf(axis, high[axis] + reach[axis]);
    }
    for (int layer = first[2]; layer <= last[2]; ++layer)
    {
      for (int row = first[1]; row <= last[1]; ++row)
      {
        const std::uint32_t* const starts =
          cellStarts + firstCell + cells.numberOf({ first[0], row, layer });
        visit(starts[0], starts[last[0] - first[0] + 1]);
      }
    }
  }
};

/// The whole grid before any tilt, and the geometry of the cell lists. It is the same on all ranks,
/// so that a sample's terms are summed in the same order however the grid is cut.
struct Lattice
{
  static constexpr int mostLists = 12;

  /// The domain's, or else the bounds with their margin.
  Box box;

  Extent whole;
  Point origin{};
  Point spacing{ 1, 1, 1 };
  Shear shear;

  /// The radius of all particles, or the largest of their own.
  double radius = 0;

  /// One over the radius, or 0 on a flat axis, so that distances ignore that axis.
  Point perRadius{};

  /// The factor that makes the smoothing kernel integrate to 1.
  double normalisation = 1;

  /// What a search adds to a radius, to cover rounding.
  double allowance = 0;

  /// By falling radius.
  std::array<CellList, mostLists> lists{};
  int listCount = 0;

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

  [[nodiscard]] HALVIX_PORTABLE Vector sample(const Place& place) const
  {
    return { sample(0, place[0]), sample(1, place[1]), sample(2, place[2]) };
  }
  [[nodiscard]] HALVIX_PORTABLE Vector tilted(const Vector& upright) const
  {
    return shear.isTilted ? shear.tilted(upright) : upright;
  }

  [[nodiscard]] std::array<bool, 3> thickAxes() const
  {
    return { perRadius[0] > 0, perRadius[1] > 0, perRadius[2] > 0 };
  }
  [[nodiscard]] double searchRadiusFor(double own) const { return own * (1 + 1e-4) + allowance; }

  /// Keeps the thick axes.
  void setRadius(double value)
  {
    radius = value;
    int dimensions = 0;
    for (double& factor : perRadius)
    {
      dimensions += factor > 0 ? 1 : 0;
      factor = factor > 0 ? 1 / radius : 0;
    }
    normalisation = splineNormalisation(dimensions, radius);
  }

  /// The bounding box of `samples`, which is infinite on a flat axis.
  [[nodiscard]] Box boundsOf(const Extent& samples) const;

  /// Gives each list the cells that reach `samples`, and returns the number of all.
  Index limitCellsTo(const Extent& samples);

  /// Adds a list for `particles` of at most this radius.
  void addList(double largest, Index particles);
};

} // namespace halvix::particles
