// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Grid/Steps.h"

namespace halvix::particles
{
namespace
{

using Axes = std::array<bool, 3>;

Axes thickAxesOf(const Box& box)
{
  return { sideOf(box, 0) > 0, sideOf(box, 1) > 0, sideOf(box, 2) > 0 };
}

int countOf(const Axes& axes)
{
  return static_cast<int>(std::count(axes.begin(), axes.end(), true));
}

double automaticRadius(const Box& box, const GridParameters& parameters, Index particles)
{
  const Axes thick = thickAxesOf(box);
  if (countOf(thick) == 0)
  {
    return 1;
  }
  const double root = 1.0 / countOf(thick);
  double meanSpacing = std::pow(static_cast<double>(particles), -root);
  double gridSpacing = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto steps = static_cast<double>(parameters.dimensions[axis] - 1);
    meanSpacing *= thick[axis] ? std::pow(sideOf(box, axis), root) : 1;
    gridSpacing = std::max(gridSpacing, steps > 0 ? sideOf(box, axis) / steps : 0);
  }
  return 2 * std::max(meanSpacing, gridSpacing);
}

/// Sizes the cells that particles are sorted into. A row of cells along x is searched in one sweep,
/// so cells are finer in x. Cells are enlarged if there would be far more of them than particles.
void chooseCells(Lattice& lattice, Index particles)
{
  const double most = std::clamp(2 * static_cast<double>(particles), 1024.0, 1e9);
  const Box bounds = grown(lattice.boundsOf(lattice.whole), lattice.searchRadius);
  for (double side = lattice.radius;; side *= 1.25)
  {
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (lattice.perRadius[axis] > 0)
      {
        lattice.cellOrigin[axis] = bounds.low[axis];
        lattice.perCell[axis] = (axis == 0 ? 4 : 1) / side;
        cells *= sideOf(bounds, axis) * lattice.perCell[axis] + 1;
      }
    }
    if (cells <= most)
    {
      return;
    }
  }
}

/// If the particles lie on a line or at one point, the grid is thin and each particle reaches whole
/// planes of it. Merging the particles of cells much smaller than the radius then bounds the work
/// for a sample. Returns whether such cells were chosen.
bool chooseCellsToMerge(Lattice& lattice, const Box& bounds, Index particles)
{
  constexpr double cellsInRadius = 256;
  const double cell = lattice.radius / cellsInRadius;
  const int along = longestAxisOf(bounds);
  const double cells = sideOf(bounds, along) / cell + 1;
  if (sideOf(bounds, (along + 1) % 3) > cell || sideOf(bounds, (along + 2) % 3) > cell ||
    static_cast<double>(particles) < std::max(1024.0, 1.5 * cells))
  {
    return false;
  }
  lattice.cellOrigin[along] = bounds.low[along];
  lattice.perCell[along] = 1 / cell;
  lattice.neighbours = 2 * cellsInRadius;
  // With this margin a slab receives all the particles of each cell that can reach it.
  lattice.searchRadius += 2 * cell;
  return true;
}

} // namespace

Box Lattice::boundsOf(const Extent& samples) const
{
  Box bounds = everywhere;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (perRadius[axis] > 0)
    {
      bounds.low[axis] = sample(axis, samples.first[axis]);
      bounds.high[axis] = sample(axis, samples.end(axis) - 1);
    }
  }
  return bounds;
}

Extent Lattice::cellsFor(const Extent& samples) const
{
  constexpr Index most = std::numeric_limits<int>::max();
  const Extent all{ { most, most, most } };
  const Box bounds = grown(boundsOf(samples), searchRadius);
  Extent cells{ { 1, 1, 1 } };
  for (int axis = 0; axis < 3; ++axis)
  {
    if (perRadius[axis] > 0)
    {
      cells = cells.between(
        axis, cellOf(axis, bounds.low[axis], all), cellOf(axis, bounds.high[axis], all) + 1);
    }
  }
  return cells;
}

Lattice latticeFor(const GridParameters& parameters, const PeriodicCell& space,
  const PositionStats& stats, ScalarType real, bool mayMerge)
{
  const bool hasBox = parameters.domain.box.has_value();
  Box box = hasBox ? space.box : stats.bounds;
  Axes thick = thickAxesOf(box);
  if (hasBox && countOf(thick) == 0)
  {
    throw BadInput("Box is a single point. Give it a length on at least one axis.");
  }
  // Coplanar particles are 2D data, whereas a line or a single point is just sparse 3D data.
  const bool isPlane = !hasBox && countOf(thick) == 2;
  Lattice lattice;
  lattice.isThickened =
    isPlane && !parameters.mayBeFlat[std::find(thick.begin(), thick.end(), false) - thick.begin()];
  thick = hasBox || (isPlane && !lattice.isThickened) ? thick : Axes{ true, true, true };

  const double radius =
    parameters.radius > 0 ? parameters.radius : automaticRadius(box, parameters, stats.finite);
  lattice.radius = radius;
  lattice.neighbours = static_cast<double>(stats.finite);
  for (int axis = 0; axis < 3; ++axis)
  {
    const double growth = hasBox || !thick[axis] ? 0 : radius;
    box.low[axis] -= growth;
    box.high[axis] += growth;
    const double side = sideOf(box, axis);
    const Index samples = lattice.whole.size[axis] = thick[axis] ? parameters.dimensions[axis] : 1;
    std::tie(lattice.origin[axis], lattice.spacing[axis]) =
      originAndSpacing(box.low[axis], box.high[axis], samples);
    if (thick[axis])
    {
      lattice.perRadius[axis] = 1 / radius;
      const double share = 2 * radius / side;
      lattice.neighbours *= space.period[axis] > 0 ? share : std::min(share, 1.0);
    }
  }

  const double pi = std::acos(-1.0);
  const std::array unitNormalisations{ 4.0 / 3, 40 / (7 * pi), 8 / pi };
  lattice.normalisation = unitNormalisations[countOf(thick) - 1] / std::pow(radius, countOf(thick));
  const auto [epsilon, least, most] = withReal(real,
    [](auto zero)
    {
      using Limits = std::numeric_limits<decltype(zero)>;
      return std::array<double, 3>{ Limits::epsilon(), Limits::min(), Limits::max() };
    });
  lattice.searchRadius = radius * (1 + 1e-4) + 8 * epsilon * (magnitudeOf(box) + radius);
  if (!std::isnormal(lattice.normalisation) || radius < least / epsilon ||
    !(magnitudeOf(box) + lattice.searchRadius < most / 4))
  {
    throw BadInput(text("Radius is ", radius, " in a box that reaches to ", magnitudeOf(box),
      ", which the positions' type cannot compute with. Change Radius, or the unit of length."));
  }
  lattice.mergesCells =
    mayMerge && !hasBox && chooseCellsToMerge(lattice, stats.bounds, stats.finite);
  if (!lattice.mergesCells)
  {
    chooseCells(lattice, stats.finite);
  }
  return lattice;
}

} // namespace halvix::particles
