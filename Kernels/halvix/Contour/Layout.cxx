// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Layout.h"

#include "halvix/Spatial/Geometry.h"

#include <algorithm>

namespace halvix::contour
{
namespace
{

// A sample's index must fit in a word beside a primitive's 12 bits, and be exact as a double.
constexpr double mostSamples = 0x1p51;

std::string sizeText(const Extent& extent)
{
  return text(extent.size[0], " x ", extent.size[1], " x ", extent.size[2]);
}

void checkExtents(const Grid& grid)
{
  const Extent& extent = grid.extent;
  const Extent& whole = grid.whole.value_or(extent);
  double samples = 1;
  for (int axis = 0; axis < 3; ++axis)
  {
    samples *= static_cast<double>(whole.size[axis]);
    if (extent.first[axis] < whole.first[axis] || extent.end(axis) > whole.end(axis))
    {
      throw BadInput(text("A piece of ", sizeText(extent), " samples reaches outside its whole ",
        "grid of ", sizeText(whole), ". Correct the extents."));
    }
  }
  if (std::count(extent.size.begin(), extent.size.end(), 1) > 1 ||
    *std::min_element(extent.size.begin(), extent.size.end()) < 1 || samples > mostSamples)
  {
    throw BadInput(text("The grid has ", sizeText(extent),
      " samples. Give it two or more along at least two axes, and at most 2^51 in all."));
  }
}

/// Whether float resolves a thousandth of a step everywhere in the whole grid.
bool floatSuffices(const Layout& layout, const UniformGeometry& uniform)
{
  double farthest = 0;
  for (int corner = 0; corner < 8; ++corner)
  {
    Vector position = vectorOf(uniform.origin);
    for (int axis = 0; axis < 3; ++axis)
    {
      const Extent& whole = layout.whole();
      const Index index = whole.first[axis] + (corner >> axis & 1) * (whole.size[axis] - 1);
      position = position + vectorOf(uniform.steps[axis]) * static_cast<double>(index);
    }
    farthest = std::max({ farthest, fabs(position.x), fabs(position.y), fabs(position.z) });
  }
  const auto rounded = static_cast<float>(farthest);
  const double resolution = std::nextafter(rounded, INFINITY) - rounded;
  for (int axis = 0; axis < layout.lattice.dimensions(); ++axis)
  {
    const Vector& step = layout.geometry.frame.axis[axis];
    if (!(resolution <= 1e-3 * sqrt(dot(step, step))))
    {
      return false;
    }
  }
  return true;
}

void describe(Layout& layout, const UniformGeometry& uniform)
{
  Geometry& geometry = layout.geometry;
  geometry.origin = vectorOf(uniform.origin);
  bool finite = isFinite(geometry.origin);
  for (int axis = 0; axis < 3; ++axis)
  {
    geometry.frame.axis[axis] = vectorOf(uniform.steps[layout.axes[axis]]);
    geometry.firstIndex[axis] = layout.grid.extent.first[layout.axes[axis]];
    finite = finite && isFinite(geometry.frame.axis[axis]);
  }
  geometry.dual = geometry.frame.dual(layout.lattice.isFlat());
  if (!finite || !isFinite(geometry.dual.times({ 1, 1, 1 })))
  {
    const auto length = [&](int axis)
    { return sqrt(squaredLength(vectorOf(uniform.steps[axis]))); };
    throw BadInput(text("The image has spacing (", length(0), ", ", length(1), ", ", length(2),
      ") and origin (", uniform.origin[0], ", ", uniform.origin[1], ", ", uniform.origin[2],
      "). Give it a finite origin, a spacing other than 0, and independent directions."));
  }
  layout.mirrored = geometry.frame.volume() < 0;
  layout.pointType = floatSuffices(layout, uniform) ? ScalarType::Float32 : ScalarType::Float64;
}

void describe(Layout& layout, const RectilinearGeometry& rectilinear)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    const int gridAxis = layout.axes[axis];
    const Index size = layout.lattice.size[axis];
    checkArray(rectilinear.coordinates[gridAxis], size, "coordinates along an axis");
    const HostView planes(rectilinear.coordinates[gridAxis]);
    const auto first = static_cast<Index>(layout.coordinates.size());
    for (Index index = 0; index < size; ++index)
    {
      const double coordinate = planes.at(index);
      if (!isFinite(coordinate))
      {
        throw BadInput(text("The grid's ", "xyz"[gridAxis], " coordinate number ", index, " is ",
          coordinate, ". Give it finite coordinates."));
      }
      layout.coordinates.push_back(coordinate);
    }
    layout.geometry.firstIndex[axis] = first;
    layout.geometry.frame.axis[axis] = vectorOf(UniformGeometry().steps[gridAxis]);
    layout.mirrored = layout.mirrored != (layout.coordinates.back() < layout.coordinates[first]);
    layout.pointType = std::max(layout.pointType, floatingTypeFor(planes.type));
  }
  layout.geometry.dual = layout.geometry.frame;
  layout.geometry.coordinates = layout.coordinates.data();
}

/// Takes a majority vote of cells across the grid, since some may be collapsed or not finite.
bool isLeftHanded(const Lattice& lattice, const Geometry& geometry)
{
  constexpr Index votersPerAxis = 7;
  int votes = 0;
  for (Index voter = 0; voter < votersPerAxis * votersPerAxis * votersPerAxis; ++voter)
  {
    Index cell = 0;
    for (Index axis = 0, rest = voter; axis < 3; ++axis, rest /= votersPerAxis)
    {
      cell +=
        rest % votersPerAxis * (lattice.size[axis] - 1) / votersPerAxis * lattice.stride[axis];
    }
    Frame sides;
    for (int corner = 0; corner < 8; ++corner)
    {
      const Vector point = geometry.point(cell + lattice.cornerOffset(corner));
      for (int axis = 0; axis < 3; ++axis)
      {
        sides.axis[axis] = sides.axis[axis] + point * ((corner >> axis & 1) != 0 ? 1 : -1);
      }
    }
    votes += (sides.volume() < 0 ? 1 : 0) - (sides.volume() > 0 ? 1 : 0);
  }
  return votes > 0;
}

void describe(Layout& layout, const CurvilinearGeometry& curvilinear)
{
  const ArrayView& points = curvilinear.points;
  checkArray(points, 3 * layout.lattice.samples, "point coordinates");
  if (points.stride != 1 || floatingTypeFor(points.type) != points.type)
  {
    throw BadInput("The grid's points must be packed floats or doubles. Convert them.");
  }
  layout.points = points;
  layout.hostPoints = HostView(points);
  layout.pointType = points.type;
  layout.geometry.points = layout.hostPoints.data;
  layout.geometry.doublePoints = points.type == ScalarType::Float64;
  layout.mirrored = !layout.lattice.isFlat() && isLeftHanded(layout.lattice, layout.geometry);
}

} // namespace

Layout::Layout(const Grid& source)
  : grid(source)
  , axes{ 0, 1, 2 }
{
  checkExtents(grid);
  const auto& size = grid.extent.size;
  std::stable_partition(axes.begin(), axes.end(), [&](int axis) { return size[axis] > 1; });
  lattice = Lattice(size[axes[0]], size[axes[1]], size[axes[2]]);
  std::visit([&](const auto& kind) { describe(*this, kind); }, grid.geometry);
  if (lattice.isFlat())
  {
    const bool image = std::holds_alternative<UniformGeometry>(grid.geometry);
    table = image ? CaseTable::LinesOnImages : CaseTable::Lines;
    mirrored = false;
  }
}

Layout::Layout(const Grid& source, const ContourParameters& parameters)
  : Layout(source)
{
  checkArray(grid.values, lattice.samples, "values");
  hostValues = HostView(parameters.closeBorders ? grid.values : ArrayView{});
  if (parameters.precision != Precision::Automatic)
  {
    pointType =
      parameters.precision == Precision::Single ? ScalarType::Float32 : ScalarType::Float64;
  }
}

bool Layout::floatsResolveMargins() const
{
  constexpr Index rowsAcross = 5;
  for (int axis = 0; axis < lattice.dimensions(); ++axis)
  {
    for (Index row = 0; row < rowsAcross * rowsAcross; ++row)
    {
      const auto across = [&](int other, Index step)
      { return step * (lattice.size[other] - 1) / (rowsAcross - 1) * lattice.stride[other]; };
      Site site = lattice.siteOf(
        across((axis + 1) % 3, row % rowsAcross) + across((axis + 2) % 3, row / rowsAcross));
      while (site.along[axis] + 1 < lattice.size[axis])
      {
        const Vector from = geometry.position(site);
        site = lattice.moved(site, axis, 1);
        if (fractionThatFloatsResolve(from, geometry.position(site)) > greatestMargin)
        {
          return false;
        }
      }
    }
  }
  return true;
}

Index Layout::inputBytesPerSample() const
{
  return sizeOf(grid.values.type) + (points ? 3 * sizeOf(points.type) : 0) +
    (grid.hiddenSamples.bytes ? 1 : 0) + (grid.skippedCells.bytes ? 1 : 0);
}

} // namespace halvix::contour
