// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

namespace halvix::filters
{

void UnstructuredContour::run(vtkHalvixUpdate& update, ContourSettings settings,
  Index firstGlobalId, Surfaces& surfaces, std::set<std::string>& warnings)
{
  ContourParameters& parameters = settings.parameters;
  const bool isComposite = vtkCompositeDataSet::SafeDownCast(update.input) != nullptr;
  if (parameters.joinBlocks && !isComposite && update.ranks.rank() == 0)
  {
    warnings.insert(warningOfNothingToJoin());
  }
  // All pieces get the ghost arrays or none does, since writers and Append go by the first.
  parameters.ghostCells = parameters.cellSources = update.ranks.any(settings.ghostLayers > 0 &&
    std::any_of(input.fields.begin(), input.fields.end(),
      [](const MeshField& field) { return field.mesh.ghostCells.bytes; }));
  for (std::size_t index = 0; index < input.blocks.size() && settings.interpolateAttributes;
       ++index)
  {
    requestSources(input.blocks[index], parameters);
  }
  const ContourResult result = kernels_.run(input.executionFor(update), input.fields, parameters);
  // The grids' report leads, if there are any.
  const Index peakOfGrids = update.report.peakDeviceBytes;
  if (update.report.summary.empty())
  {
    update.report = result.report;
    update.report.warnings.clear();
  }
  update.report.peakDeviceBytes = peakOfGrids + result.report.peakDeviceBytes;
  warnings.insert(result.report.warnings.begin(), result.report.warnings.end());
  convertSurfaces(update, input.blocks, result.surfaces, settings,
    std::vector(input.blocks.size(), firstGlobalId), parameters.ghostCells, surfaces);
  if (!update.execution.keepOnDevice)
  {
    input.clear();
  }
}

void UnstructuredContour::release()
{
  kernels_.release();
}

} // namespace halvix::filters
