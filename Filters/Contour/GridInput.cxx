// SPDX-License-Identifier: BSD-3-Clause
#include "GridInput.h"

#include "../Common/Grids.h"
#include "../Common/NoData.h"

#include "halvix/Mesh/Cells.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace halvix::filters
{
namespace
{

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

} // namespace

std::optional<Extent> kernelExtentOf(vtkDataObject& dataset)
{
  const std::optional<Extent> extent = extentOf(dataset);
  return extent && std::count(extent->size.begin(), extent->size.end(), 1) < 2 ? extent
                                                                               : std::nullopt;
}

std::optional<Extent> wholeExtent(
  const std::optional<Extent>& piece, vtkInformation& inputInformation, const Collectives& ranks)
{
  const int* bounds = inputInformation.Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  // The lower bounds are negated, so that one maximum finds all six.
  std::vector<Index> reach(6, std::numeric_limits<Index>::min());
  for (const std::optional<Extent>& box : { piece, bounds ? extentFrom(bounds) : std::nullopt })
  {
    for (int axis = 0; box && axis < 3; ++axis)
    {
      reach[axis] = std::max(reach[axis], -box->first[axis]);
      reach[axis + 3] = std::max(reach[axis + 3], box->first[axis] + box->size[axis]);
    }
  }
  reach = ranks.maximum(reach);
  if (!piece)
  {
    return std::nullopt;
  }
  return Extent{ { reach[0] + reach[3], reach[1] + reach[4], reach[2] + reach[5] },
    { -reach[0], -reach[1], -reach[2] } };
}

void GridInput::add(const Block& block, const ContourSettings& settings, Progress& progress)
{
  progress.advance();
  using Ghost = vtkDataSetAttributes;
  vtkDataObject& dataset = *block.dataset;
  Grid grid;
  grid.extent = kernelExtentOf(dataset).value_or(Extent{});
  grid.geometry = geometryOf(dataset, arrays);

  const Index samples = grid.extent.size[0] * grid.extent.size[1] * grid.extent.size[2];
  const Index cells = dataset.GetNumberOfElements(vtkDataObject::CELL);
  const std::uint8_t* cellFlags = ghostFlagsOf(dataset, true, cells, arrays);
  grid.skippedCells = emptyIfNoneSet(
    { cellFlags, Ghost::DUPLICATECELL | Ghost::REFINEDCELL | Ghost::HIDDENCELL }, cells);
  grid.hiddenSamples = hiddenPointsOf(dataset, block.onCells ? nullptr : block.array, arrays);

  requireTuples(*block.array, block.onCells ? cells : samples, block.onCells ? "cells" : "points");
  HeldView values = viewComponent(*block.array, settings.component);
  if (block.onCells)
  {
    const HostArray means = averageCellsToSamples(values.view, { cellFlags, Ghost::HIDDENCELL },
      block.marker.value_or(NAN), grid.extent.size, progress);
    values = { { means.memory.get(), means.type, means.size }, means.memory };
  }
  grid.values = hold(values, arrays);
  grids.push_back(grid);
}

void appendFingerprint(
  const Block& block, const ContourSettings& settings, Fingerprint& fingerprint)
{
  fingerprint.insert(fingerprint.end(),
    { block.array->GetMTime(), static_cast<std::uint64_t>(block.onCells),
      static_cast<std::uint64_t>(settings.component) });
  if (block.onCells)
  {
    fingerprint.push_back(std::hash<std::optional<double>>()(block.marker));
  }
}

} // namespace halvix::filters
