// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixParticleGhosts.h"

#include "Common/Update.h"
#include "Particles/Steps.h"

#include "halvix/Core/Choices.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Particles/ParticleGhosts.h"
#include "halvix/Primitives/Lists.h"

#include <vtkDoubleArray.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using namespace halvix;
using namespace halvix::filters;

namespace
{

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

void fillWithBlocks(vtkHalvixUpdate& update, const ParticleInput& input,
  const std::vector<bool>& onGhosts, const std::vector<HostParticles>& blocks)
{
  const auto pointsOf = [](const HostParticles& block) {
    return PointBlock{ adopt(block.positions, 3, "Points"), block.owned };
  };
  const std::vector<vtkSmartPointer<vtkPolyData>> outputs = verticesAt(mapped(blocks, pointsOf));
  const auto resultOf = [&](std::size_t local) {
    return ResultBlock{ blocks[local].properties, blocks[local].owned, *outputs[local] };
  };
  input.addArrays(tabulated(blocks.size(), resultOf), onGhosts);
  auto* const partitioned = vtkPartitionedDataSet::SafeDownCast(update.output);
  for (std::size_t local = 0; local < outputs.size(); ++local)
  {
    const HostParticles& block = blocks[local];
    vtkPolyData& output = *outputs[local];
    output.GetPointData()->AddArray(adopt(block.ownerBlocks, 1, ownerBlockName));
    output.GetPointData()->AddArray(adopt(block.ownerIndices, 1, ownerIndexName));
    output.GetPointData()->AddArray(adopt(block.images, 3, periodicImageName));
    const auto& [low, high] = block.box;
    setFieldData<vtkDoubleArray>(
      output, "OwnedBounds", { low[0], high[0], low[1], high[1], low[2], high[2] });
    labelWithBackend(output, update.report.summary);
    passOtherFieldData(update.input, output);
    partitioned ? partitioned->SetPartition(local, &output) : update.output->ShallowCopy(&output);
  }
}

} // namespace

struct vtkHalvixParticleGhosts::vtkInternals
{
  ParticleGhosts Kernels;
};

vtkStandardNewMacro(vtkHalvixParticleGhosts);

vtkHalvixParticleGhosts::vtkHalvixParticleGhosts()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixParticleGhosts::~vtkHalvixParticleGhosts() = default;

void vtkHalvixParticleGhosts::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "GhostWidth: " << this->GhostWidth << "\n";
  os << indent << "Decomposition: " << this->Decomposition << "\n";
  os << indent << "BlocksPerProcess: " << this->BlocksPerProcess << "\n";
  os << indent << "OutsideParticles: " << this->OutsideParticles << "\n";
  os << indent << "AllArrays: " << this->AllArrays << "\n";
  PrintList(os, indent, "GhostArrays", this->GhostArrays);
}

vtkPolyData* vtkHalvixParticleGhosts::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixParticleGhosts::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** /*inputVector*/, vtkInformationVector* outputVector)
{
  return SetOutputDataObject(this->BlocksPerProcess > 1 ? VTK_PARTITIONED_DATA_SET : VTK_POLY_DATA,
    outputVector->GetInformationObject(0), true);
}

void vtkHalvixParticleGhosts::Execute(vtkHalvixUpdate& update)
{
  using Distribution = ParticleDistribution;
  static_assert(static_cast<int>(Distribution::Decomposition::Uniform) == UNIFORM);
  static_assert(static_cast<int>(Distribution::Outside::Error) == OUTSIDE_ERROR);
  requireChoice("Decomposition", this->Decomposition, { "Balanced", "Uniform" });
  GhostParameters parameters;
  parameters.width = this->GhostWidth;
  Distribution& distribution = parameters.distribution;
  distribution.domain = this->GetDomain();
  distribution.decomposition = static_cast<Distribution::Decomposition>(this->Decomposition);
  distribution.blocksPerProcess = this->BlocksPerProcess;
  distribution.outside = static_cast<Distribution::Outside>(this->OutsideParticles);

  update.leaveLaterPiecesEmpty();
  ParticleInput input(update, true);
  requireRoomForBlocks(this->BlocksPerProcess, input.schema);
  std::vector<std::string> warnings;
  warnOfReplacedLinks(update);
  const std::vector<bool> all(input.schema.arrays.size(), true);
  input.schema.keep(all, warnings);
  const std::vector<bool> onGhosts =
    this->AllArrays ? all : input.schema.named("GhostArrays", this->GhostArrays);
  parameters.properties.emplace();
  for (std::size_t index = 0; index < onGhosts.size(); ++index)
  {
    if (onGhosts[index])
    {
      parameters.properties->push_back(input.schema.propertyOf(index));
    }
  }

  update.identifyInput();
  update.execution.communicator = &update.communicator;
  const GhostResult result =
    this->Internals->Kernels.run(update.execution, input.layout(), input.sources(), parameters);
  update.report = result.report;
  warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
  warnOfNotFinite(result.losses.notFinite, warnings);
  if (const Index count = result.losses.outside; count > 0)
  {
    warnings.push_back(text(count, count == 1 ? " particle" : " particles", " outside Box ",
      count == 1 ? "was" : "were", " removed."));
  }
  update.warnOnFirstRank(warnings);
  fillWithBlocks(update, input, onGhosts, result.blocks);
}

void vtkHalvixParticleGhosts::ListDependentValues(std::vector<vtkHalvixDependentValue>& values)
{
  this->Superclass::ListDependentValues(values);
  values.push_back(listOfArrays("GhostArrays", this->GhostArrays, this->AllArrays));
  const char* const outside = this->OutsideParticles == OUTSIDE_ERROR ? "Error" : "Remove";
  values.push_back({ "OutsideParticles", this->OutsideParticles == OUTSIDE_KEEP ? "" : outside,
    this->GetUseBox(), "turn UseBox on" });
}
