// SPDX-License-Identifier: BSD-3-Clause
#include "GridInput.h"

#include "../Common/Grids.h"
#include "../Common/NoData.h"

#include "halvix/Mesh/Cells.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <cmath>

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

/// The smallest extent that holds the pipeline's whole extent and all ranks' pieces.
Extent wholeExtent(vtkHalvixUpdate& update, const Extent& piece)
{
  const Bounds announced = PieceRequest(*update.inputInformation).announced;
  Extent whole = hull(piece, extentFrom(announced.data()).value_or(Extent{}));
  for (const Extent& other : update.ranks.allGather(whole))
  {
    whole = hull(whole, other);
  }
  return whole;
}

} // namespace

bool suitsKernels(const Block& block)
{
  const std::optional<Extent> extent = extentOf(*block.dataset);
  return extent && std::count(extent->size.begin(), extent->size.end(), 1) < 2;
}

void GridInput::add(const Block& block, int component, Progress& progress)
{
  progress.advance();
  using Ghost = vtkDataSetAttributes;
  vtkDataObject& dataset = *block.dataset;
  Grid grid;
  grid.extent = extentOf(dataset).value_or(Extent{});
  grid.geometry = geometryOf(dataset, held_);

  const Index cells = dataset.GetNumberOfElements(vtkDataObject::CELL);
  const std::uint8_t* cellFlags = ghostFlagsOf(dataset, true, cells, held_);
  grid.skippedCells = emptyIfNoneSet(
    { cellFlags, Ghost::DUPLICATECELL | Ghost::REFINEDCELL | Ghost::HIDDENCELL }, cells);
  grid.hiddenSamples = hiddenPointsOf(dataset, block.onCells ? nullptr : block.array, held_);

  requireTuples(*block.array, block.onCells ? cells : grid.extent.samples(),
    block.onCells ? "cells" : "points");
  HeldView values = viewComponent(*block.array, component);
  if (block.onCells)
  {
    const HostArray means = averageCellsToSamples(values.view, { cellFlags, Ghost::HIDDENCELL },
      block.marker.value_or(NAN), grid.extent.size, progress);
    values = { { means.memory.get(), means.type, means.size }, means.memory };
  }
  grid.values = hold(values, held_);
  grids_.push_back(grid);
}

const std::vector<Grid>& GridInput::read(
  vtkHalvixUpdate& update, const std::vector<Block>& blocks, const ContourSettings& settings)
{
  Fingerprint& fingerprint = update.inputFingerprint;
  Index copied = 0;
  for (const Block& block : blocks)
  {
    fingerprint.insert(fingerprint.end(),
      { block.array->GetMTime(), static_cast<std::uint64_t>(block.onCells),
        static_cast<std::uint64_t>(settings.component),
        block.onCells ? std::hash<std::optional<double>>()(block.marker) : 0 });
    const bool isCopied = block.onCells || !block.array->HasStandardMemoryLayout();
    copied += isCopied ? block.array->GetNumberOfTuples() : 0;
  }
  if (update.identifyInput() || grids_.size() != blocks.size() || !update.execution.keepOnDevice)
  {
    *this = {};
    GridInput fresh;
    runWatched(update.execution.progress, copied,
      [&](Progress& progress)
      {
        for (const Block& block : blocks)
        {
          fresh.add(block, settings.component, progress);
        }
      });
    *this = std::move(fresh);
  }

  for (std::size_t index = 0; index < blocks.size(); ++index)
  {
    // Averaging has already turned missing cells into NaN.
    grids_[index].missingValue = blocks[index].onCells ? std::nullopt : blocks[index].marker;
  }
  const bool isPiece = !vtkCompositeDataSet::SafeDownCast(update.input) && !grids_.empty();
  const Extent whole = wholeExtent(update, isPiece ? grids_[0].extent : Extent{});
  if (isPiece)
  {
    grids_[0].whole = whole;
  }
  return grids_;
}

} // namespace halvix::filters
