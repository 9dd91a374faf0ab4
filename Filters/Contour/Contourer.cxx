// SPDX-License-Identifier: BSD-3-Clause
#include "Contourer.h"

#include "../Common/Arrays.h"
#include "../Common/Markers.h"
#include "RunWatched.h"
#include "StockContour.h"
#include "SurfaceOutput.h"

#include "halvix/Device/Parallel.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <numeric>

namespace halvix::filters
{
namespace
{

bool isEmpty(vtkDataObject& dataset)
{
  return dataset.GetNumberOfElements(vtkDataObject::CELL) == 0;
}

/// Rejects a table or a graph as the whole input. As a block of a composite dataset, either is
/// treated like any block that lacks the array.
void requireCells(vtkDataObject* input)
{
  if (input && (input->IsA("vtkTable") || input->IsA("vtkGraph")))
  {
    throw BadInput(text("The input is a ", input->GetClassName(),
      ", which has no cells. Convert it to a grid or a mesh."));
  }
}

Block checkedBlock(vtkDataObject& dataset, const ArrayChoice::Found& found, int component)
{
  vtkDataArray* numbers = &requireNumbers("ContourBy", *found.array);
  if (component < 0 || component >= numbers->GetNumberOfComponents())
  {
    throw BadInput(text("Component is ", component, ", but the ", nameForUser(*numbers),
      " has components 0 to ", numbers->GetNumberOfComponents() - 1, ". Choose one of them."));
  }
  return { &dataset, numbers, found.onCells };
}

bool lacksGhostsForAveraging(const Block& block, const Grid& grid)
{
  return block.onCells && grid.whole && grid.whole->size != grid.extent.size &&
    !grid.skippedCells.bytes;
}

/// Returns each grid's first global id. Pieces of one grid share a range of ids, whereas each block
/// of a composite dataset gets its own.
std::vector<Index> firstGlobalIds(
  vtkHalvixUpdate& update, const std::vector<Grid>& grids, const ContourParameters& parameters)
{
  // All ranks take part, since the kind of input and the properties may differ between them.
  std::vector<Index> firsts(grids.size());
  Index own = 0;
  const bool ownRanges = parameters.globalIds && vtkCompositeDataSet::SafeDownCast(update.input);
  for (std::size_t grid = 0; ownRanges && grid < grids.size(); ++grid)
  {
    firsts[grid] = own;
    own += globalIdCount(grids[grid], static_cast<Index>(parameters.isovalues.size()));
  }
  const std::vector<Index> counts = update.ranks.allGather(own);
  const Index earlier =
    std::accumulate(counts.begin(), counts.begin() + update.ranks.rank(), Index{});
  for (Index& first : firsts)
  {
    first += earlier;
  }
  return firsts;
}

void warnOfReplacedArrays(vtkHalvixUpdate& update, const ContourParameters& parameters,
  bool usesKernels, const std::vector<vtkSmartPointer<vtkDataObject>>& results)
{
  const bool hasSurface = std::any_of(results.begin(), results.end(),
    [](vtkDataObject* result)
    { return vtkPolyData::SafeDownCast(result)->GetNumberOfPolys() > 0; });
  // Replacing the input's active normals is the purpose of ComputeNormals, so it needs no warning.
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  const bool hasNormals = std::any_of(leaves.begin(), leaves.end(),
    [](vtkDataObject* leaf)
    {
      vtkDataSetAttributes* const arrays = leaf->GetAttributes(vtkDataObject::POINT);
      return arrays && arrays->GetNormals() && arrays->GetNormals() == arrays->GetArray("Normals");
    });
  for (const auto& [isMade, name] :
    { std::pair(parameters.normals && hasSurface && !hasNormals, "Normals"),
      std::pair(parameters.gradients && usesKernels, "Gradients"),
      std::pair(parameters.globalIds && usesKernels, "GlobalIds") })
  {
    update.warnOfReplacing(std::vector(isMade ? 1 : 0, name));
  }
}

} // namespace

void Contourer::run(vtkHalvixUpdate& update, ArrayChoice choice, ContourSettings settings)
{
  avoidConvertedArray(update, choice, settings.missingValue);
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  requireCells(update.input);
  Blocks forKernels;
  Blocks forVtk;
  bool hasData = false;
  for (std::size_t place = 0; place < leaves.size(); ++place)
  {
    vtkDataObject& leaf = *leaves[place];
    const ArrayChoice::Found found = choice.findIn(leaf);
    hasData = hasData || !isEmpty(leaf);
    if (found.array && !isEmpty(leaf))
    {
      (kernelExtentOf(leaf) ? forKernels : forVtk)
        .emplace_back(checkedBlock(leaf, found, settings.component), place);
    }
  }
  // Some blocks or ranks may lack the array. It is an error only if all of them do.
  if (update.ranks.allLack(hasData, !forKernels.empty() || !forVtk.empty()))
  {
    throw BadInput(
      text("The input has no ", choice.description(), ". Set ContourBy to an array that it has."));
  }

  if (forKernels.empty() && !forVtk.empty())
  {
    // With no grids, Contour::run only validates the settings and frees its cached input.
    update.execution.backend = Backend::Cpu;
  }
  const std::set<std::string> lastWarnings = std::exchange(warnings_, {});
  std::vector<Block*> all;
  for (Blocks* const blocks : { &forKernels, &forVtk })
  {
    for (auto& [block, place] : *blocks)
    {
      all.push_back(&block);
    }
  }
  markers_.find(update, all, settings, warnings_);
  Results results(leaves.size());
  runKernels(update, forKernels, settings, results);
  const std::string byVtk = runVtk(update, forVtk, settings, results);
  for (std::size_t place = 0; place < leaves.size(); ++place)
  {
    if (!results[place])
    {
      results[place] = vtkSmartPointer<vtkPolyData>::New();
      finishLeaf(*leaves[place], *results[place], update.report.summary);
    }
  }
  if (!forVtk.empty())
  {
    update.report.summary = forKernels.empty()
      ? byVtk
      : text(update.report.summary, "; ", forVtk.size(), " of ", leaves.size(), " blocks by VTK");
  }
  std::set_difference(warnings_.begin(), warnings_.end(), lastWarnings.begin(), lastWarnings.end(),
    std::back_inserter(update.report.warnings));
  if (settings.interpolateAttributes)
  {
    warnOfReplacedArrays(update, settings.parameters, !forKernels.empty(), results);
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& /*leaf*/, std::size_t index) { return results[index]; });
}

void Contourer::readGrids(
  vtkHalvixUpdate& update, const Blocks& blocks, const ContourSettings& settings)
{
  Fingerprint& fingerprint = update.inputFingerprint;
  for (const auto& [block, place] : blocks)
  {
    appendFingerprint(block, settings, fingerprint);
  }
  if (update.identifyInput() || !input_ || !update.execution.keepOnDevice)
  {
    input_.reset();
    GridInput input;
    Index copied = 0;
    for (const auto& [block, place] : blocks)
    {
      copied += block.onCells || !block.array->HasStandardMemoryLayout()
        ? block.array->GetNumberOfTuples()
        : 0;
    }
    runWatched(update.execution.progress, copied,
      [&](Progress& progress)
      {
        for (const auto& placed : blocks)
        {
          input.add(placed.first, settings, progress);
        }
      });
    input_ = std::move(input);
  }

  std::vector<Grid>& grids = input_->grids;
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    // Averaging has already turned missing cells into NaN.
    const Block& block = blocks[index].first;
    grids[index].missingValue = block.onCells ? std::nullopt : block.marker;
  }
  const bool isPiece = !vtkCompositeDataSet::SafeDownCast(update.input) && !grids.empty();
  const std::optional<Extent> whole =
    wholeExtent(isPiece ? std::optional(grids[0].extent) : std::nullopt, *update.inputInformation,
      update.ranks);
  if (isPiece)
  {
    grids[0].whole = whole;
  }
}

void Contourer::runKernels(
  vtkHalvixUpdate& update, const Blocks& blocks, ContourSettings& settings, Results& results)
{
  readGrids(update, blocks, settings);
  const std::vector<Grid>& grids = input_->grids;
  for (std::size_t index = 0; index < blocks.size() && settings.interpolateAttributes; ++index)
  {
    requestSources(blocks[index].first, settings.parameters);
  }
  const std::vector<Index> firstIds = firstGlobalIds(update, grids, settings.parameters);
  const ContourResult result = kernels_.run(update.execution, grids, settings.parameters);
  update.report = result.report;
  if (blocks.size() == 1 && lacksGhostsForAveraging(blocks[0].first, grids[0]))
  {
    warnings_.insert(
      "The input has no ghost cells, so its cell array is averaged within each piece, and the "
      "pieces do not join. Put a ghost cells generator before this filter, or use a point array.");
  }
  if (!update.execution.keepOnDevice)
  {
    input_.reset();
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
          const auto& [block, place] = blocks[index];
          results[place] =
            toPolyData(result.surfaces[index], block, settings, firstIds[index], progress);
          finishLeaf(*block.dataset, *results[place], update.report.summary);
        });
    });
}

std::string Contourer::runVtk(
  vtkHalvixUpdate& update, const Blocks& blocks, const ContourSettings& settings, Results& results)
{
  std::string summary;
  for (std::size_t index = 0; index < blocks.size(); ++index)
  {
    const auto& [block, place] = blocks[index];
    const StockResult result = contourWithVtk(block, settings,
      [&](double fraction)
      {
        return update.execution.progress(
          (static_cast<double>(index) + fraction) / static_cast<double>(blocks.size()));
      });
    results[place] = result.surface;
    summary = result.summary;
    finishLeaf(*block.dataset, *result.surface, summary);
    if (const std::string warning = lostOptionsWarning(block, settings); !warning.empty())
    {
      warnings_.insert(warning);
    }
  }
  return summary;
}

} // namespace halvix::filters
