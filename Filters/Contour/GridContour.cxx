// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Grids.h"
#include "../Common/NoData.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/Lists.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <cmath>
#include <numeric>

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

Grid gridOf(const Block& block, int component, Held& held, Progress& progress)
{
  progress.advance();
  using Ghost = vtkDataSetAttributes;
  vtkDataObject& dataset = *block.dataset;
  Grid grid;
  grid.extent = extentOf(dataset).value_or(Extent{});
  grid.geometry = geometryOf(dataset, held);

  const Index cells = dataset.GetNumberOfElements(vtkDataObject::CELL);
  const std::uint8_t* cellFlags = ghostFlagsOf(dataset, true, cells, held);
  grid.skippedCells = emptyIfNoneSet(
    { cellFlags, Ghost::DUPLICATECELL | Ghost::REFINEDCELL | Ghost::HIDDENCELL }, cells);
  grid.hiddenSamples = hiddenPointsOf(dataset, block.onCells ? nullptr : block.array, held);

  requireTuples(*block.array, dataset, block.onCells);
  HeldView values = viewComponent(*block.array, component);
  if (block.onCells)
  {
    const HostArray means = averageCellsToSamples(values.view, { cellFlags, Ghost::HIDDENCELL },
      block.marker.value_or(NAN), grid.extent.size, progress);
    values = { means, means.memory };
  }
  grid.values = hold(values, held);
  return grid;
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

/// Returns each grid's first global id. Pieces of one grid share a range of ids, whereas each block
/// of a composite dataset gets its own.
std::vector<Index> firstGlobalIds(
  vtkHalvixUpdate& update, const std::vector<Grid>& grids, const ContourParameters& parameters)
{
  const bool ownRanges = parameters.globalIds && vtkCompositeDataSet::SafeDownCast(update.input);
  const auto levels = static_cast<Index>(parameters.isovalues.size());
  std::vector<Index> firsts =
    mapped(grids, [&](const Grid& grid) { return ownRanges ? globalIdCount(grid, levels) : 0; });
  // All ranks take part, since the kind of input and the properties may differ between them.
  const std::vector<Index> counts =
    update.ranks.allGather(std::reduce(firsts.begin(), firsts.end()));
  const Index earlier = std::reduce(counts.begin(), counts.begin() + update.ranks.rank());
  std::exclusive_scan(firsts.begin(), firsts.end(), firsts.begin(), earlier);
  return firsts;
}

/// Runs `step` on the host while reporting to `callback`. The step calls Progress::advance so that
/// it can be aborted. A small step runs unsupervised, since starting a thread would take longer.
void runWatched(const std::function<bool(double)>& callback, Index elements,
  const std::function<void(Progress&)>& step)
{
  constexpr Index fewElements = 500'000;
  Progress progress;
  if (elements <= fewElements)
  {
    step(progress);
    return;
  }
  progress.supervise(callback, [&] { step(progress); });
}

} // namespace

bool suitsKernels(const Block& block)
{
  const std::optional<Extent> extent = extentOf(*block.dataset);
  return extent && std::count(extent->size.begin(), extent->size.end(), 1) < 2;
}

void GridContour::read(vtkHalvixUpdate& update, const std::vector<Block>& blocks, int component)
{
  Fingerprint& fingerprint = update.inputFingerprint;
  Index copied = 0;
  for (const Block& block : blocks)
  {
    fingerprint.insert(fingerprint.end(),
      { block.array->GetMTime(), static_cast<std::uint64_t>(block.onCells),
        static_cast<std::uint64_t>(component),
        block.onCells ? std::hash<std::optional<double>>()(block.marker) : 0 });
    const bool isCopied = block.onCells || !block.array->HasStandardMemoryLayout();
    copied += isCopied ? block.array->GetNumberOfTuples() : 0;
  }
  std::vector<Grid>& grids = input_.grids;
  if (update.identifyInput() || grids.size() != blocks.size() || !update.execution.keepOnDevice)
  {
    input_ = {};
    Input fresh;
    runWatched(update.execution.progress, copied,
      [&](Progress& progress)
      {
        fresh.grids = mapped(blocks,
          [&](const Block& block) { return gridOf(block, component, fresh.held, progress); });
      });
    input_ = std::move(fresh);
  }

  for (std::size_t index = 0; index < blocks.size(); ++index)
  {
    // Averaging has already turned missing cells into NaN.
    grids[index].missingValue = blocks[index].onCells ? std::nullopt : blocks[index].marker;
  }
  const bool isPiece = !vtkCompositeDataSet::SafeDownCast(update.input) && !grids.empty();
  const Extent whole = wholeExtent(update, isPiece ? grids[0].extent : Extent{});
  if (isPiece)
  {
    grids[0].whole = whole;
  }
}

void GridContour::run(vtkHalvixUpdate& update, const std::vector<Block>& blocks,
  ContourSettings settings, Surfaces& surfaces, std::set<std::string>& warnings)
{
  read(update, blocks, settings.component);
  const std::vector<Grid>& grids = input_.grids;
  for (std::size_t index = 0; index < blocks.size() && settings.interpolateAttributes; ++index)
  {
    requestSources(blocks[index], settings.parameters);
  }
  const std::vector<Index> firstIds = firstGlobalIds(update, grids, settings.parameters);
  const ContourResult result = kernels_.run(update.execution, grids, settings.parameters);
  update.report = result.report;
  if (blocks.size() == 1 && blocks[0].onCells && grids[0].whole &&
    grids[0].whole->size != grids[0].extent.size && !grids[0].skippedCells.bytes)
  {
    warnings.insert(
      "The input has no ghost cells, so its cell array is averaged within each piece, and the "
      "pieces do not join. Put a ghost cells generator before this filter, or use a point array.");
  }
  if (!update.execution.keepOnDevice)
  {
    input_ = {};
  }

  Index carried = 0;
  for (const Surface& surface : result.surfaces)
  {
    carried += surface.weights.size + surface.cellSources.size;
  }
  runWatched([&](double /*fraction*/) { return update.execution.progress(1); }, carried,
    [&](Progress& progress)
    {
      // Convert blocks in parallel: for small ones, making VTK's objects is as slow as contouring.
      parallelFor(static_cast<Index>(blocks.size()), 1,
        [&](Index index, Index /*end*/)
        {
          const Block& block = blocks[index];
          surfaces[block.leaf] =
            toPolyData(result.surfaces[index], block, settings, firstIds[index], progress);
          finishLeaf(*block.dataset, *surfaces[block.leaf], update.report.summary);
        });
    });
}

} // namespace halvix::filters
