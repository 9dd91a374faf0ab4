// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Gradient/Grids.h"

#include "halvix/Core/Errors.h"
#include "halvix/Gradient/GridKernel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Spatial/GridChecks.h"
#include "halvix/Unstructured/PointSums.h"

namespace halvix::gradient
{
namespace
{

/// Where the values lie. A cell's value lies in the mean of its corners.
class Positions
{
public:
  Positions(const GridField& field, const Extent& extent)
  {
    std::stable_partition(
      axes_.begin(), axes_.end(), [&](int axis) { return extent.size[axis] > 1; });
    for (int axis = 0; axis < 3; ++axis)
    {
      kernel.extent.size[axis] = extent.size[axes_[axis]];
      kernel.axes += kernel.extent.size[axis] > 1;
    }
    std::visit([&](const auto& geometry) { describe(geometry, field); }, field.grid.geometry);
  }

  DifferentiateGrid kernel;
  std::array<std::vector<double>, 3> coordinates;
  ArrayView points;

private:
  void describe(const UniformGeometry& uniform, const GridField& /*field*/)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      const Point& step = uniform.steps[axes_[axis]];
      kernel.steps.axis[axis] = { step[0], step[1], step[2] };
    }
    if (!unstructured::Differences{ kernel.steps }.solve(kernel.axes, HUGE_VAL).isFinite())
    {
      throw BadInput("The image's cells have no size. Give it a finite spacing other than 0, and "
                     "independent directions.");
    }
  }

  void describe(const RectilinearGeometry& rectilinear, const GridField& field)
  {
    describe(UniformGeometry(), field);
    for (int axis = 0; axis < kernel.axes; ++axis)
    {
      const HostView planes(rectilinear.coordinates[axes_[axis]]);
      checkArray(planes, field.grid.extent.size[axes_[axis]], "coordinates along an axis");
      coordinates[axis] = tabulated(kernel.extent.size[axis],
        [&](Index at)
        { return field.onCells ? (planes.at(at) + planes.at(at + 1)) / 2 : planes.at(at); });
    }
  }

  void describe(const CurvilinearGeometry& curvilinear, const GridField& field)
  {
    const Extent& corners = field.grid.extent;
    checkArray(curvilinear.points, 3 * corners.samples(), "point coordinates");
    points = curvilinear.points;
    if (field.onCells)
    {
      mesh::HostCopies copies;
      const mesh::Triples given = copies.triplesOf(points);
      const Extent cells = cellsOf(corners);
      centers_ = { nullptr, ScalarType::Float64, 3 * cells.samples() };
      allocateArrays({ &centers_ });
      forEachOnHost(cells.samples(),
        [&](Index cell)
        {
          const Extent own = overlap({ { 2, 2, 2 }, cells.placeOf(cell) }, corners);
          Vector sum{};
          for (Index corner = 0; corner < own.samples(); ++corner)
          {
            sum = sum + given[corners.numberOf(own.placeOf(corner))];
          }
          centers_.as<Vector>()[cell] = sum * (1 / static_cast<double>(own.samples()));
        });
      points = centers_;
    }
  }

  std::array<int, 3> axes_{ 0, 1, 2 };
  Array centers_;
};

/// The samples [first, end), which are whole planes across the last axis.
void differentiateSlab(Partition& partition, const GridField& field, const Positions& positions,
  const ArrayView& values, const unstructured::DerivedArrays& arrays, Index plane, Index first,
  Index end)
{
  DifferentiateGrid kernel = positions.kernel;
  const Index samples = kernel.extent.samples();
  kernel.firstLoaded = std::max<Index>(first - plane, 0);
  const Index loaded = std::min(end + plane, samples) - kernel.firstLoaded;
  const auto load = [&](const ArrayView& all, Index width)
  {
    return unstructured::ArrayCopy(partition,
      all ? all.slice(kernel.firstLoaded * width, loaded * width) : all, floatingTypeFor(all.type));
  };
  const unstructured::ArrayCopy ownValues = load(values, field.components);
  const unstructured::ArrayCopy ownPoints = load(positions.points, 3);
  kernel.values = { ownValues.address, ownValues.type == ScalarType::Float64, field.components };
  kernel.positions = { ownPoints.address, ownPoints.type == ScalarType::Float64 };
  std::array<Buffer<double>, 3> coordinates;
  for (int axis = 0; axis < 3; ++axis)
  {
    coordinates[axis] = partition.copyOf(positions.coordinates[axis]);
    kernel.coordinates[axis] = partition.address(coordinates[axis]);
  }
  unstructured::emitInRounds(partition, arrays, field.components, samples, first, end - first,
    [&](Index done, Index count, const unstructured::DerivedOutput& output)
    {
      kernel.first = first + done;
      kernel.output = output;
      launch(partition, count, kernel);
    });
  if (loaded == samples && positions.points.version != 0 &&
    ownPoints.buffer.size() < partition.device().roomInCache())
  {
    ownPoints.passOn(partition);
  }
}

} // namespace

Extent extentOfValues(const GridField& field)
{
  const auto& size = field.grid.extent.size;
  const double samples =
    static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
  if (std::min({ size[0], size[1], size[2] }) < 1 || samples * field.components > 0x1p51 ||
    field.components < 1)
  {
    throw BadInput(text("The grid has ", size[0], " x ", size[1], " x ", size[2], " samples of ",
      field.components, " components. Give it at least one of each, and at most 2^51 values."));
  }
  const Extent extent = field.onCells ? cellsOf(field.grid.extent) : field.grid.extent;
  checkArray(field.grid.values, extent.samples() * field.components, "values");
  return extent;
}

void differentiateGrid(
  Team& team, const GridField& field, const unstructured::DerivedArrays& arrays, double progress)
{
  const Extent extent = extentOfValues(field);
  const Positions positions(field, extent);
  const unstructured::Samples samples(
    field.grid.values.slice(0, extent.samples() * field.components), field.components,
    field.onCells, field.grid.missingValue, field.grid.hiddenSamples);
  const Index planes = positions.kernel.extent.size[std::max(positions.kernel.axes - 1, 0)];
  const Index plane = extent.samples() / planes;

  // The rounds of output on their way take up to half of a slab's own.
  Index planeBytes = plane *
    (field.components * sizeOf(floatingTypeFor(samples.values.type)) +
      (positions.points ? 3 * sizeOf(floatingTypeFor(positions.points.type)) : 0));
  std::for_each(arrays.begin(), arrays.end(),
    [&](const Array& array) { planeBytes += array.bytes() / planes / 2; });
  team.forEachInTurn(
    [&](Partition& partition)
    {
      const Index first = planes * partition.index() / team.size();
      const Index end = planes * (partition.index() + 1) / team.size();
      const Device& device = partition.device();
      const Index slab = device.affords(2 * (end - first + 2) * planeBytes)
        ? end - first
        : std::max<Index>(1, device.budget() / 2 / planeBytes - 2);
      for (Index begin = first; begin < end; begin += slab)
      {
        const Index stop = std::min(begin + slab, end);
        differentiateSlab(
          partition, field, positions, samples.values, arrays, plane, begin * plane, stop * plane);
        team.progress().advance(
          progress * static_cast<double>(stop - begin) / static_cast<double>(planes));
      }
    });
}

} // namespace halvix::gradient
