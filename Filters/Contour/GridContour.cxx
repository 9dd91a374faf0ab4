// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Gather.h"
#include "../Common/Grids.h"
#include "../Common/NoData.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/Lists.h"

#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halvix::filters
{
namespace
{

bool isComposite(const vtkHalvixUpdate& update)
{
  return vtkCompositeDataSet::SafeDownCast(update.input) != nullptr;
}

/// Views the block. For a cell array, the grid has no values yet.
GridBlock gridBlockOf(const Block& block, int component, Held& held)
{
  using Ghost = vtkDataSetAttributes;
  vtkDataObject& dataset = *block.dataset;
  GridBlock viewed;
  Grid& grid = viewed.grid;
  grid.extent = extentOf(dataset).value_or(Extent{});
  grid.geometry = geometryOf(dataset, held);
  grid.missingValue = block.marker;

  const Index cells = dataset.GetNumberOfElements(vtkDataObject::CELL);
  grid.skippedCells =
    emptyIfNoneSet({ ghostFlagsOf(dataset, true, cells, held),
                     Ghost::DUPLICATECELL | Ghost::REFINEDCELL | Ghost::HIDDENCELL },
      cells);
  viewed.hiddenCells = { grid.skippedCells.bytes, Ghost::HIDDENCELL };
  viewed.ghostCells = { grid.skippedCells.bytes, Ghost::DUPLICATECELL };
  grid.hiddenSamples = hiddenPointsOf(dataset, block.onCells ? nullptr : block.array, held);

  requireTuples(*block.array, dataset, block.onCells);
  (block.onCells ? viewed.cellValues : grid.values) =
    hold(viewComponent(*block.array, component), held);
  return viewed;
}

/// The grid of a block that is contoured by itself. A cell array's means go into the block too.
Grid gridApart(GridBlock& block, Held& held, Progress& progress)
{
  Grid& grid = block.grid;
  if (block.cellValues)
  {
    const HostArray means = averageCellsToSamples(block.cellValues, block.hiddenCells,
      grid.missingValue.value_or(NAN), grid.extent.size, progress);
    grid.values = hold({ means, means.memory }, held);
  }
  return grid;
}

/// Adds what the views of the blocks depend on, besides the input.
void describeReading(const std::vector<Block>& blocks, const ContourSettings& settings, bool joins,
  Fingerprint& fingerprint)
{
  fingerprint.insert(fingerprint.end(),
    { static_cast<std::uint64_t>(joins), static_cast<std::uint64_t>(settings.ghostLayers) });
  for (const Block& block : blocks)
  {
    fingerprint.insert(fingerprint.end(),
      { block.array->GetMTime(), static_cast<std::uint64_t>(block.onCells),
        static_cast<std::uint64_t>(settings.component),
        block.onCells || joins ? std::hash<std::optional<double>>()(block.marker) : 0 });
  }
}

Index valuesToCopy(const std::vector<Block>& blocks, bool joins)
{
  Index copied = 0;
  for (const Block& block : blocks)
  {
    const bool isCopied = block.onCells || joins || !block.array->HasStandardMemoryLayout();
    copied += isCopied ? block.array->GetNumberOfTuples() : 0;
  }
  return copied;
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
/// of a composite dataset gets its own. Joined blocks have their ranges already.
std::vector<Index> firstGlobalIds(
  vtkHalvixUpdate& update, const std::vector<Grid>& grids, const ContourParameters& parameters)
{
  const bool ownRanges = parameters.globalIds && isComposite(update) && !parameters.joinBlocks;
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

} // namespace

bool isContouredAsGrid(const Block& block)
{
  const std::optional<Extent> extent = extentOf(*block.dataset);
  return extent && std::count(extent->size.begin(), extent->size.end(), 1) < 2;
}

void GridContour::read(
  vtkHalvixUpdate& update, const std::vector<Block>& blocks, const ContourSettings& settings)
{
  const bool joins = settings.parameters.joinBlocks && isComposite(update);
  Fingerprint& fingerprint = update.inputFingerprint;
  describeReading(blocks, settings, joins, fingerprint);
  const bool isStale = read_.update(fingerprint) || input_.blocks.size() != blocks.size() ||
    !update.execution.keepOnDevice;

  // Joined blocks hold parts of other ranks' blocks, so a change on any rank concerns all.
  const std::vector<Index> anywhere = update.ranks.maximum({ joins, isStale });
  const bool joinsAnew = anywhere[0] > 0 && anywhere[1] > 0;
  timesJoined_ += static_cast<std::uint64_t>(joinsAnew);
  fingerprint.push_back(timesJoined_);
  update.identifyInput();
  if (isStale || joinsAnew)
  {
    input_ = {};
    Input fresh;
    runWatched(update.execution.progress, valuesToCopy(blocks, joins),
      [&](Progress& progress)
      {
        for (const Block& block : blocks)
        {
          progress.advance();
          fresh.blocks.push_back(gridBlockOf(block, settings.component, fresh.held));
          includeGhostLayers(
            fresh.blocks.back(), settings.ghostLayers, !isComposite(update), fresh.held);
        }
        if (joinsAnew)
        {
          fresh.contoured = joinBlocks(joins ? fresh.blocks : std::vector<GridBlock>(),
            Collectives(&update.communicator, &progress), progress);
        }
        if (!joins)
        {
          fresh.contoured.grids = mapped(
            fresh.blocks, [&](GridBlock& block) { return gridApart(block, fresh.held, progress); });
        }
      });
    input_ = std::move(fresh);
  }

  std::vector<Grid>& grids = input_.contoured.grids;
  for (std::size_t index = 0; index < blocks.size() && !joins; ++index)
  {
    input_.blocks[index].grid.missingValue = blocks[index].marker;
    // Averaging has already turned missing cells into NaN.
    grids[index].missingValue = blocks[index].onCells ? std::nullopt : blocks[index].marker;
  }
  const bool isPiece = !isComposite(update) && !grids.empty();
  const Extent whole = wholeExtent(update, isPiece ? grids[0].extent : Extent{});
  if (isPiece)
  {
    grids[0].whole = whole;
  }
}

std::vector<std::string> GridContour::warningsOfBlocks(
  vtkHalvixUpdate& update, const std::vector<Block>& blocks, const ContourParameters& parameters)
{
  Fingerprint fingerprint = update.inputFingerprint;
  bool onCells = false;
  for (const Block& block : blocks)
  {
    fingerprint.push_back(std::hash<std::optional<double>>()(block.marker));
    onCells = onCells || block.onCells;
  }
  if (searched_.update(fingerprint))
  {
    seams_.reset();
  }
  const bool areApart = isComposite(update) && !parameters.joinBlocks;
  const std::vector<Index> anywhere =
    update.ranks.maximum({ areApart && (onCells || parameters.closeBorders), !seams_,
      parameters.joinBlocks && !isComposite(update) && !blocks.empty() });
  const auto [maySeamsShow, areSeamsUnknown, joinsOneGrid] =
    std::array{ anywhere[0] > 0, anywhere[1] > 0, anywhere[2] > 0 };
  if (!maySeamsShow)
  {
    return joinsOneGrid ? std::vector{ warningOfNothingToJoin() } : input_.contoured.warnings;
  }
  if (areSeamsUnknown)
  {
    seams_ = findSeams(areApart ? input_.blocks : std::vector<GridBlock>(), update.ranks);
  }
  return warningsOfSeams(*seams_, parameters);
}

Index GridContour::run(vtkHalvixUpdate& update, const std::vector<Block>& blocks,
  ContourSettings settings, Surfaces& surfaces, std::set<std::string>& warnings)
{
  read(update, blocks, settings);
  if (const auto shared = warningsOfBlocks(update, blocks, settings.parameters);
      update.ranks.rank() == 0)
  {
    warnings.insert(shared.begin(), shared.end());
  }
  const std::vector<Grid>& grids = input_.contoured.grids;
  settings.parameters.joinBlocks = settings.parameters.joinBlocks && isComposite(update);
  settings.parameters.cellSources = settings.ghostLayers > 0 &&
    std::any_of(input_.blocks.begin(), input_.blocks.end(),
      [](const GridBlock& block) { return block.ghostCells.bytes; });
  // All pieces get the ghost arrays or none does, since writers and Append go by the first.
  const bool hasGhosts = update.ranks.any(settings.parameters.cellSources);
  for (std::size_t index = 0; index < blocks.size() && settings.interpolateAttributes; ++index)
  {
    requestSources(blocks[index], settings.parameters);
  }
  const std::vector<Index> firstIds = firstGlobalIds(update, grids, settings.parameters);
  Index ids = 0;
  for (std::size_t index = 0; index < grids.size() && settings.parameters.globalIds; ++index)
  {
    ids += globalIdCount(grids[index], static_cast<Index>(settings.parameters.isovalues.size()));
  }
  const ContourResult result = kernels_.run(update.execution, grids, settings.parameters);
  update.report = result.report;
  if (settings.parameters.avoidSamples)
  {
    // Its warnings would otherwise come again with each move of the isovalue.
    const std::vector<std::string> given = std::exchange(update.report.warnings, {});
    warnings.insert(given.begin(), given.end());
  }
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
  convertSurfaces(update, blocks, result.surfaces, settings, firstIds, hasGhosts, surfaces);
  return ids;
}

void GridContour::release()
{
  kernels_.release();
  input_ = {};
}

} // namespace halvix::filters
