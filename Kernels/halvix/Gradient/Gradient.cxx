// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Gradient/Gradient.h"

#include "halvix/Gradient/Grids.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Unstructured/CoincidentPoints.h"
#include "halvix/Unstructured/MeshInput.h"

namespace halvix
{
namespace gradient
{
namespace
{

using unstructured::DerivedArrays;

/// Arrays with types and sizes, and no memory yet.
DerivedArrays shapeOf(
  const ArrayView& values, Index tuples, int components, const GradientParameters& parameters)
{
  if (components != 3 && (parameters.divergence || parameters.vorticity || parameters.qCriterion))
  {
    throw BadInput(text("ComputeDivergence, ComputeVorticity and ComputeQCriterion need an array "
                        "with 3 components, and this one has ",
      components, ". Choose a vector, or turn them off."));
  }
  const auto shaped = [&](bool isWanted, Index width) {
    return Array{ nullptr, realType(sizeOf(values.type) == 8), isWanted ? width * tuples : 0 };
  };
  return { shaped(parameters.gradient, Index{ 3 } * components), shaped(parameters.divergence, 1),
    shaped(parameters.vorticity, 3), shaped(parameters.qCriterion, 1) };
}

Index bytesIn(const DerivedArrays& arrays)
{
  return arrays[0].bytes() + arrays[1].bytes() + arrays[2].bytes() + arrays[3].bytes();
}

struct Job
{
  Job(const std::vector<GridField>& gridFields, const std::vector<MeshField>& meshFields,
    const GradientParameters& parameters)
    : grids(gridFields)
    , meshes(meshFields)
  {
    unstructured::validate(meshes);
    workload = unstructured::workloadOfMeshes(meshes);
    for (const MeshField& field : meshes)
    {
      const Index tuples = field.values.size / field.components;
      const Index bytes =
        bytesIn(ofMeshes.emplace_back(shapeOf(field.values, tuples, field.components, parameters)));
      const Index bytesOfATuple = field.components * sizeOf(floatingTypeFor(field.values.type)) +
        bytes / std::max<Index>(1, tuples) / 2;
      footprint = { std::max(footprint.bytesPerPoint, bytesOfATuple),
        std::max(footprint.bytesPerCell, field.onCells ? bytesOfATuple : 0), true };
      const auto corners = static_cast<double>(field.mesh.cells.connectivity.size);
      workload.cost.onCpu += corners * 80e-9 / hostThreads();
      workload.cost.onGpu +=
        200e-6 + corners * 65e-12 + static_cast<double>(bytes + field.values.packedBytes()) / 45e9;
    }
    for (const GridField& field : grids)
    {
      const Extent extent = extentOfValues(field);
      const Index bytes = bytesIn(ofGrids.emplace_back(
        shapeOf(field.grid.values, extent.samples(), field.components, parameters)));
      workload.cost.onCpu += static_cast<double>(extent.samples()) * 30e-9 / hostThreads();
      workload.cost.onGpu +=
        100e-6 + static_cast<double>(bytes + field.grid.values.packedBytes()) / 45e9;
      workload.mostPartitions += *std::max_element(extent.size.begin(), extent.size.end());
      workload.noteInputs({ field.grid.values });
    }
  }

  const std::vector<GridField>& grids;
  const std::vector<MeshField>& meshes;
  std::vector<DerivedArrays> ofGrids;
  std::vector<DerivedArrays> ofMeshes;
  unstructured::Footprint footprint;
  Workload workload;
};

struct Input : unstructured::MeshInput
{
  using MeshInput::MeshInput;

  /// The points that have only cells of less than their mesh's dimension, vertices aside.
  Index lonePoints(std::size_t index)
  {
    const unstructured::HostMesh& mesh = meshes[index];
    if (mesh.types.leastDimension() < mesh.view.dimension && counts_.count(index) == 0)
    {
      const std::vector<std::uint32_t> dimensions = mesh.dimensionsAtPoints();
      counts_[index] = static_cast<Index>(selectOnHost(mesh.view.pointCount,
        [&](Index point)
        {
          return dimensions[point] > 1 && dimensions[point] >> mesh.view.dimension == 0 &&
            shared.numberOf(index, point) < 0;
        }).size());
    }
    return counts_[index];
  }

private:
  std::map<std::size_t, Index> counts_;
};

void warnOfLonePoints(Input& input, const Job& job, std::vector<std::string>& warnings)
{
  Index count = 0;
  for (std::size_t mesh = 0; mesh < job.meshes.size(); ++mesh)
  {
    count += input.lonePoints(mesh);
  }
  if (count > 0)
  {
    warnings.push_back(text("The result is NaN at ", count,
      " points, which belong only to shells or lines in a mesh with cells of more dimensions. To "
      "get the gradient along those, take them out with Extract Cells By Type first."));
  }
}

void drive(Team& team, const Job& job, GradientResult& result)
{
  team.beginPhase("prepare");
  std::vector<std::string>& warnings = team.warnings();
  unstructured::warnOfCoincidentPoints(team, job.meshes, warnings);
  const auto input = unstructured::keptInput<Input>(
    team, job.meshes, job.footprint, unstructured::Joining::PiecesOfABlock);
  input->read(team, job.meshes, false);

  team.beginPhase("differentiate");
  std::vector<DerivedArrays> ofGrids = job.ofGrids;
  std::vector<DerivedArrays> ofMeshes = job.ofMeshes;
  std::vector<Array*> arrays;
  for (auto* const list : { &ofGrids, &ofMeshes })
  {
    for (DerivedArrays& derived : *list)
    {
      std::transform(derived.begin(), derived.end(), std::back_inserter(arrays),
        [](Array& array) { return &array; });
    }
  }
  const std::vector<bool> atCells = mapped(job.meshes, &MeshField::onCells);
  const bool hostTakesPart = input->shared.exist ||
    ((input->meshes.isCut() || team.outputsToGpu()) &&
      std::count(atCells.begin(), atCells.end(), true) > 0);
  team.allocateOutput(arrays, !hostTakesPart);
  const double share = 0.8 / static_cast<double>(ofGrids.size() + ofMeshes.size() + 1);
  differentiate(team, input->meshes, input->shared, input->samples, ofMeshes, atCells,
    share * static_cast<double>(ofMeshes.size()));
  warnOfLonePoints(*input, job, warnings);
  for (std::size_t grid = 0; grid < ofGrids.size(); ++grid)
  {
    team.noteInputRead();
    differentiateGrid(team, job.grids[grid], ofGrids[grid], share);
  }
  if (!input->meshes.isStreamed())
  {
    const std::vector<unstructured::Chunk>& chunks = input->meshes.chunks();
    std::for_each(chunks.begin(), chunks.end(), std::mem_fn(&unstructured::Chunk::passOn));
  }
  team.deliver(arrays);
  const auto named = [](const DerivedArrays& derived) {
    return Derivatives{ derived[0], derived[1], derived[2], derived[3] };
  };
  result.ofGrids = mapped(ofGrids, named);
  result.ofMeshes = mapped(ofMeshes, named);
}

} // namespace
} // namespace gradient

GradientResult Gradient::run(const Execution& execution, const std::vector<GridField>& grids,
  const std::vector<MeshField>& meshes, const GradientParameters& parameters)
{
  const gradient::Job job(grids, meshes, parameters);
  GradientResult result;
  result.report = executor().run(
    execution, job.workload, [&](Team& team) { gradient::drive(team, job, result); });
  return result;
}

} // namespace halvix
