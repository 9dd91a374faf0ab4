// SPDX-License-Identifier: BSD-3-Clause
#include "GhostMaker.h"

#include "StringArrays.h"

#include "halvix/Device/HostPool.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>

namespace halvix::filters
{
namespace
{

/// The property index of each chosen array. Text arrays map to the origins (see StringArrays.h).
std::vector<int> propertiesOf(const ParticleInput& input, const std::vector<bool>& chosen)
{
  const int origins = static_cast<int>(input.properties().size()) - 1;
  std::vector<int> properties;
  int next = 0;
  for (std::size_t index = 0; index < chosen.size(); ++index)
  {
    const int property = input.schema.arrays[index].holdsNumbers() ? next++ : origins;
    if (chosen[index])
    {
      properties.push_back(property);
    }
  }
  return properties;
}

void addArrays(vtkHalvixUpdate& update, const ParticleInput& input,
  const std::vector<bool>& onGhosts, const std::vector<HostParticles>& blocks,
  const std::vector<vtkSmartPointer<vtkPolyData>>& outputs)
{
  std::size_t property = 0;
  for (std::size_t index = 0; index < onGhosts.size(); ++index)
  {
    const ArraySpec& spec = input.schema.arrays[index];
    std::vector<vtkSmartPointer<vtkAbstractArray>> arrays;
    std::vector<TextRequest> requests;
    for (const HostParticles& block : blocks)
    {
      if (spec.holdsNumbers())
      {
        arrays.push_back(spec.adopt(block.properties[property]));
      }
      else
      {
        requests.push_back(
          { &block.properties.back(), block.owned + (onGhosts[index] ? block.ghosts : 0) });
      }
    }
    property += spec.holdsNumbers() ? 1 : 0;
    arrays = spec.holdsNumbers() ? arrays : fetchText(update, input, spec, requests);
    for (std::size_t local = 0; local < blocks.size(); ++local)
    {
      const int where = spec.onCells ? vtkDataObject::CELL : vtkDataObject::POINT;
      spec.addTo(*outputs[local]->GetAttributes(where), *arrays[local]);
    }
  }
}

void addLinks(const HostParticles& block, vtkPolyData& output)
{
  vtkPointData& data = *output.GetPointData();
  data.AddArray(adopt(block.ownerBlocks, 1, ownerBlockName));
  data.AddArray(adopt(block.ownerIndices, 1, ownerIndexName));
  data.AddArray(adopt(block.images, 3, periodicImageName));
  const auto& [low, high] = block.box;
  setFieldData<vtkDoubleArray>(
    output, "OwnedBounds", { low[0], high[0], low[1], high[1], low[2], high[2] });
}

/// VTK's objects take several KiB for each block, however few particles it has.
void requireRoomForBlocks(Index blocks, const Schema& schema)
{
  // A larger count is left to ParticleGhosts::run, whose error states the limit.
  if (blocks <= 1 << 20)
  {
    requireHostMemory(blocks * (6 * KiB + 400 * static_cast<Index>(schema.arrays.size())));
  }
}

/// Warns if input arrays will be replaced by the owner and image arrays, unless they come from an
/// earlier Particle Ghosts, which its ParticleCounts field data shows.
void warnOfReplacedLinks(vtkHalvixUpdate& update)
{
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  if (!leaves.empty() && !leaves[0]->GetFieldData()->HasArray(particleCountsName))
  {
    update.warnOfReplacing({ ownerBlockName, ownerIndexName, periodicImageName });
  }
}

} // namespace

void GhostMaker::run(
  vtkHalvixUpdate& update, GhostParameters parameters, const ArrayNames& ghostArrays)
{
  ParticleInput input(update, true);
  requireRoomForBlocks(parameters.distribution.blocksPerProcess, input.schema);
  std::vector<std::string> warnings;
  warnOfReplacedLinks(update);
  const std::vector<bool> all(input.schema.arrays.size(), true);
  input.schema.keep(all, warnings);
  const std::vector<bool> onGhosts =
    ghostArrays ? input.schema.named("GhostArrays", *ghostArrays) : all;
  parameters.properties = propertiesOf(input, onGhosts);

  update.identifyInput();
  update.execution.communicator = &update.communicator;
  const GhostResult result =
    kernels_.run(update.execution, input.layout(), input.sources(), parameters);
  update.report = result.report;
  warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
  warnOfNotFinite(result.losses.notFinite, warnings);
  if (const Index count = result.losses.outside; count > 0)
  {
    warnings.push_back(text(count, count == 1 ? " particle" : " particles", " outside Box ",
      count == 1 ? "was" : "were", " removed."));
  }
  update.warnOnFirstRank(warnings);

  std::vector<PointBlock> points;
  points.reserve(result.blocks.size());
  for (const HostParticles& block : result.blocks)
  {
    points.push_back({ adopt(block.positions, 3, "Points"), block.owned });
  }
  const std::vector<vtkSmartPointer<vtkPolyData>> outputs = verticesAt(points);
  addArrays(update, input, onGhosts, result.blocks, outputs);
  auto* const partitioned = vtkPartitionedDataSet::SafeDownCast(update.output);
  for (std::size_t local = 0; local < outputs.size(); ++local)
  {
    addLinks(result.blocks[local], *outputs[local]);
    labelWithBackend(*outputs[local], update.report.summary);
    passOtherFieldData(update.input, *outputs[local]);
    partitioned ? partitioned->SetPartition(local, outputs[local])
                : update.output->ShallowCopy(outputs[local]);
  }
}

} // namespace halvix::filters
