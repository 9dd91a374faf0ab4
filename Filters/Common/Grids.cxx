// SPDX-License-Identifier: BSD-3-Clause
#include "Grids.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Parallel.h"

#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointSet.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <atomic>
#include <numeric>

namespace halvix::filters
{

std::optional<Extent> extentFrom(const int* bounds)
{
  Extent extent;
  for (std::size_t axis = 0; axis < 3; ++axis)
  {
    extent.first[axis] = bounds[2 * axis];
    extent.size[axis] = Index{ bounds[2 * axis + 1] } - bounds[2 * axis] + 1;
  }
  const bool empty = *std::min_element(extent.size.begin(), extent.size.end()) < 1;
  return empty ? std::nullopt : std::optional(extent);
}

std::optional<Extent> extentOf(vtkDataObject& dataset)
{
  if (auto* image = vtkImageData::SafeDownCast(&dataset))
  {
    return extentFrom(image->GetExtent());
  }
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(&dataset))
  {
    return extentFrom(rectilinear->GetExtent());
  }
  auto* curvilinear = vtkStructuredGrid::SafeDownCast(&dataset);
  return curvilinear ? extentFrom(curvilinear->GetExtent()) : std::nullopt;
}

Bounds toVtkExtent(const Extent& extent)
{
  Bounds bounds{ 0, -1, 0, -1, 0, -1 };
  for (int axis = 0; axis < 3 && !extent.empty(); ++axis)
  {
    bounds[2 * axis] = static_cast<int>(extent.first[axis]);
    bounds[2 * axis + 1] = static_cast<int>(extent.end(axis) - 1);
  }
  return bounds;
}

std::array<vtkDataArray*, 3> coordinatesOf(vtkRectilinearGrid& grid)
{
  return { grid.GetXCoordinates(), grid.GetYCoordinates(), grid.GetZCoordinates() };
}

decltype(Grid::geometry) geometryOf(vtkDataObject& dataset, Held& held)
{
  if (auto* image = vtkImageData::SafeDownCast(&dataset))
  {
    UniformGeometry uniform;
    for (int row = 0; row < 3; ++row)
    {
      uniform.origin[row] = image->GetOrigin()[row];
      for (int axis = 0; axis < 3; ++axis)
      {
        uniform.steps[axis][row] =
          image->GetDirectionMatrix()->GetElement(row, axis) * image->GetSpacing()[axis];
      }
    }
    return uniform;
  }
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&dataset))
  {
    RectilinearGeometry rectilinear;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (vtkDataArray* planes = coordinatesOf(*grid)[axis])
      {
        rectilinear.coordinates[axis] = hold(viewComponent(*planes, 0), held);
      }
    }
    return rectilinear;
  }
  vtkPoints* points = vtkStructuredGrid::SafeDownCast(&dataset)->GetPoints();
  return CurvilinearGeometry{ points ? hold(viewAsFloating(*points->GetData()), held)
                                     : ArrayView{} };
}

std::string gridErrorOf(vtkDataObject& dataset)
{
  const Extent extent = extentOf(dataset).value_or(Extent{});
  const auto [x, y, z] = extent.size;
  const auto message = [&](const std::string& problem)
  {
    return text("The input's extent has ", extent.size[0], " x ", extent.size[1], " x ",
      extent.size[2], " samples, ", problem, ". Correct it.");
  };
  // This is far more than any memory holds, yet small enough that no byte count overflows.
  constexpr double mostSamples = 0x1p48;
  if (static_cast<double>(x) * static_cast<double>(y) * static_cast<double>(z) > mostSamples)
  {
    return message("which no machine holds");
  }
  if (auto* const grid = vtkRectilinearGrid::SafeDownCast(&dataset); grid && !extent.empty())
  {
    const std::array planes = coordinatesOf(*grid);
    for (int axis = 0; axis < 3; ++axis)
    {
      if (const Index count = planes[axis] ? planes[axis]->GetNumberOfTuples() : 0;
          count < extent.size[axis])
      {
        return message(text("but ", count, " coordinates along ", "xyz"[axis]));
      }
    }
  }
  auto* const set = vtkPointSet::SafeDownCast(&dataset);
  const Index points = set && set->GetPoints() ? set->GetPoints()->GetNumberOfPoints() : 0;
  return set && points < extent.samples() ? message(text("but ", points, " points")) : "";
}

const std::uint8_t* ghostFlagsOf(vtkDataObject& dataset, bool onCells, Index count, Held& held)
{
  vtkDataArray* flags =
    attributesOf(dataset, onCells)->GetArray(vtkDataSetAttributes::GhostArrayName());
  if (!flags)
  {
    return nullptr;
  }
  if (flags->GetDataType() != VTK_UNSIGNED_CHAR || flags->GetNumberOfComponents() != 1)
  {
    throw BadInput(text("The ", nameForUser(*flags), " has ", flags->GetNumberOfComponents(), " ",
      flags->GetDataTypeAsString(), " a tuple. Give it one unsigned char, or remove it."));
  }
  requireTuples(*flags, count, onCells ? "cells" : "points");
  return static_cast<const std::uint8_t*>(hold(viewComponent(*flags, 0), held).data);
}

Flags emptyIfNoneSet(const Flags& flags, Index count)
{
  std::atomic<bool> anySet{ false };
  parallelFor(flags.bytes ? count : 0, 4 * lightGrain,
    [&](Index begin, Index end)
    {
      if (!anySet &&
        (std::accumulate(flags.bytes + begin, flags.bytes + end, 0, std::bit_or()) & flags.mask) !=
          0)
      {
        anySet = true;
      }
    });
  return anySet ? flags : Flags{};
}

} // namespace halvix::filters
