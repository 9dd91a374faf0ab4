// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Grid/Steps.h"

namespace halvix::particles
{
namespace
{

using Axes = ThickAxes;

/// The edges of a tilted cell, each over its length along its own axis.
std::array<Point, 3> gridEdgesOf(const ParticleDomain& domain)
{
  Point slopes = cellOf(domain, 3).shear().slopes;
  // The filters announce their grid before a run refuses a bad tilt.
  std::replace_if(
    slopes.begin(), slopes.end(), [](double slope) { return !std::isfinite(slope); }, 0);
  return { { { 1, 0, 0 }, { slopes[0], 1, 0 }, { slopes[1], slopes[2], 1 } } };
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
  // With this margin a slab receives all the particles of each cell that can reach it.
  lattice.allowance += 2 * cell;
  CellList& list = lattice.lists[lattice.listCount++];
  list = { lattice.radius, lattice.shear.reachOf(lattice.searchRadiusFor(lattice.radius)) };
  list.origin[along] = bounds.low[along];
  list.perCell[along] = 1 / cell;
  lattice.neighbours = 2 * cellsInRadius;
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

Index Lattice::limitCellsTo(const Extent& samples)
{
  constexpr Index most = std::numeric_limits<int>::max();
  Index count = 0;
  for (int number = 0; number < listCount; ++number)
  {
    CellList& list = lists[number];
    const Box bounds = grown(boundsOf(samples), list.reach);
    list.cells = { { most, most, most } };
    for (int axis = 0; axis < 3; ++axis)
    {
      list.cells = perRadius[axis] > 0
        ? list.cells.between(
            axis, list.cellOf(axis, bounds.low[axis]), list.cellOf(axis, bounds.high[axis]) + 1)
        : list.cells.between(axis, 0, 1);
    }
    list.firstCell = std::exchange(count, count + list.cells.samples());
  }
  return count;
}

// A row of cells along x is searched in one sweep, so cells are finer in x. They are enlarged if
// there would be far more of them than particles.
void Lattice::addList(double largest, Index particles)
{
  CellList& list = lists[listCount++];
  list = { largest, shear.reachOf(searchRadiusFor(largest)) };
  const double most = std::clamp(2 * static_cast<double>(particles), 1024.0, 3e8);
  const Box bounds = grown(boundsOf(whole), list.reach);
  for (double side = largest, cells = infinity; cells > most; side *= 1.25)
  {
    cells = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (perRadius[axis] > 0)
      {
        list.origin[axis] = bounds.low[axis];
        list.perCell[axis] = (axis == 0 ? 4 : 1) / side;
        cells *= sideOf(bounds, axis) * list.perCell[axis] + 1;
      }
    }
  }
}

GridAxis gridAxisOf(const GridParameters& parameters, const Box& box, int axis)
{
  const double low = box.low[axis];
  const double side = sideOf(box, axis);
  const auto [x, y, z] = gridEdgesOf(parameters.domain)[axis];
  const double step = parameters.spacing / std::hypot(x, y, z);
  const auto counted = [](double steps)
  { return static_cast<Index>(std::min(steps, 2 * mostSamples)); };
  const bool isPeriodic = parameters.domain.periodic[axis];
  if (!(side > 0))
  {
    return { 1, low, 1 };
  }
  if (step > 0 && !parameters.domain.box)
  {
    const double first = std::floor(low / step);
    return { counted(std::ceil(box.high[axis] / step) - first) + 1, first * step, step };
  }
  if (step > 0 && !isPeriodic)
  {
    // A side that is a multiple of the step, but for the rounding of a float, ends in a sample.
    return { counted(side / step * (1 + 1e-6)) + 1, low, step };
  }
  const Index steps = std::max<Index>(1, counted(std::round(side / step)));
  const Index samples = step > 0 ? steps + (parameters.repeatPeriodicFace ? 1 : 0)
                                 : std::max<Index>(1, parameters.dimensions[axis]);
  if (isPeriodic && !parameters.repeatPeriodicFace)
  {
    return { samples, low, side / static_cast<double>(samples) };
  }
  const auto [origin, spacing] = originAndSpacing(low, box.high[axis], samples);
  return { samples, origin, spacing };
}

Lattice latticeFor(const GridParameters& parameters, const PeriodicCell& space,
  const PositionStats& stats, ScalarType real, double radius, bool mayMerge)
{
  const bool hasBox = parameters.domain.box.has_value();
  Box box = hasBox ? space.box : stats.bounds;
  Axes thick = axesWithLength(box);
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

  lattice.shear = space.shear();
  lattice.neighbours = static_cast<double>(stats.finite);
  for (int axis = 0; axis < 3; ++axis)
  {
    const double growth = hasBox || !thick[axis] ? 0 : radius;
    box.low[axis] -= growth;
    box.high[axis] += growth;
    if (parameters.covered && !hasBox && thick[axis])
    {
      box.low[axis] = std::min(box.low[axis], parameters.covered->low[axis]);
      box.high[axis] = std::max(box.high[axis], parameters.covered->high[axis]);
    }
    const double side = sideOf(box, axis);
    const GridAxis along = gridAxisOf(parameters, box, axis);
    lattice.whole.size[axis] = along.samples;
    lattice.origin[axis] = along.origin;
    lattice.spacing[axis] = along.spacing;
    if (thick[axis])
    {
      lattice.perRadius[axis] = 1 / radius;
      const double share = 2 * radius / side;
      lattice.neighbours *= space.period[axis] > 0 ? share : std::min(share, 1.0);
    }
  }

  lattice.box = box;
  const auto [first, second, third] = lattice.whole.size;
  if (const double samples =
        static_cast<double>(first) * static_cast<double>(second) * static_cast<double>(third);
      samples > mostSamples)
  {
    throw BadInput(text(
      "Spacing is ", parameters.spacing, ", which makes ", samples, " samples. Make it larger."));
  }
  lattice.setRadius(radius);
  const auto [epsilon, least, most] = withReal(real,
    [](auto zero)
    {
      using Limits = std::numeric_limits<decltype(zero)>;
      return std::array<double, 3>{ Limits::epsilon(), Limits::min(), Limits::max() };
    });
  const double tilts = std::abs(space.tilt[0]) + std::abs(space.tilt[1]) + std::abs(space.tilt[2]);
  lattice.allowance = 8 * epsilon * (magnitudeOf(box) + radius + tilts);
  if (!std::isnormal(lattice.normalisation) || radius < least / epsilon ||
    !(magnitudeOf(box) + lattice.searchRadiusFor(radius) < most / 4))
  {
    throw BadInput(text("Radius is ", radius, " in a box that reaches to ", magnitudeOf(box),
      ", which the positions' type cannot compute with. Change Radius, or the unit of length."));
  }
  lattice.mergesCells =
    mayMerge && !hasBox && chooseCellsToMerge(lattice, stats.bounds, stats.finite);
  if (!lattice.mergesCells)
  {
    lattice.addList(radius, stats.finite);
  }
  return lattice;
}

} // namespace halvix::particles

double halvix::gridRadiusOf(const GridParameters& parameters, const Box& box, Index count)
{
  using namespace particles;
  if (parameters.radius > 0)
  {
    return parameters.radius;
  }
  const Axes thick = axesWithLength(box);
  if (countOf(thick) == 0)
  {
    return parameters.spacing > 0 ? 2 * parameters.spacing : 1;
  }
  const double root = 1.0 / countOf(thick);
  double meanSpacing = std::pow(static_cast<double>(count), -root);
  double gridSpacing = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto steps = static_cast<double>(parameters.dimensions[axis] - 1);
    meanSpacing *= thick[axis] ? std::pow(sideOf(box, axis), root) : 1;
    gridSpacing = std::max(gridSpacing, steps > 0 ? sideOf(box, axis) / steps : 0);
  }
  return 2 * std::max(meanSpacing, parameters.spacing > 0 ? parameters.spacing : gridSpacing);
}

void halvix::placeGrid(const GridParameters& parameters, const Box& box, GridResult& result)
{
  using namespace particles;
  const std::array<Point, 3> edges = gridEdgesOf(parameters.domain);
  result.whole = {};
  result.origin = box.low;
  for (int axis = 0; axis < 3; ++axis)
  {
    const GridAxis along = gridAxisOf(parameters, box, axis);
    const auto [x, y, z] = edges[axis];
    const double length = std::hypot(x, y, z);
    result.whole.size[axis] = along.samples;
    result.spacing[axis] = along.spacing * length;
    result.directions[axis] = { x / length, y / length, z / length };
    result.origin[axis] = along.origin;
    for (int earlier = 0; earlier < axis; ++earlier)
    {
      result.origin[earlier] += edges[axis][earlier] * (along.origin - box.low[axis]);
    }
  }
}
