// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/MeshContour.h"

#include "halvix/Contour/Checks.h"
#include "halvix/Contour/GridBlocks.h"
#include "halvix/Contour/Meshes/Cases.h"
#include "halvix/Contour/Meshes/Steps.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Unstructured/CoincidentPoints.h"
#include "halvix/Unstructured/MeshInput.h"

namespace halvix
{
namespace mesh_contour
{
namespace
{

using unstructured::Joining;

/// What is kept between runs. All ranks have the same parts of it.
struct Input : unstructured::MeshInput
{
  using MeshInput::MeshInput;

  /// For each partition.
  std::vector<Buffer<contour::Case>> tables;

  std::optional<std::vector<std::vector<unstructured::FaceOfCell>>> boundaries;
  std::optional<SharedPoints> betweenBlocks;

  /// For each mesh, at its points. They last as long as the samples.
  std::optional<std::vector<unstructured::DerivedArrays>> gradients;
};

Workload workloadOf(const std::vector<MeshField>& fields, const ContourParameters& parameters)
{
  Workload workload = unstructured::workloadOfMeshes(fields);
  const auto levels = static_cast<double>(parameters.isovalues.size());
  for (const MeshField& field : fields)
  {
    const auto corners = static_cast<double>(field.mesh.cells.connectivity.size);
    workload.cost.onCpu += levels * corners * 7e-9 / hostThreads();
    workload.cost.onGpu += levels * (200e-6 + corners * 15e-12);
  }
  return workload;
}

void findGradients(Team& team, Input& input, const std::vector<MeshField>& fields)
{
  std::vector<unstructured::DerivedArrays> gradients(fields.size());
  for (std::size_t mesh = 0; mesh < fields.size(); ++mesh)
  {
    const bool isDouble = fields[mesh].values.type == ScalarType::Float64;
    gradients[mesh][0] = { nullptr, realType(isDouble), fields[mesh].mesh.points.size };
    allocateArrays({ gradients[mesh].data() }, team.outputPages());
  }
  differentiate(team, input.meshes, input.shared, input.samples, gradients,
    std::vector<bool>(fields.size()), 0.1);
  input.gradients = std::move(gradients);
}

/// Warns of the cracks and the caps between blocks that are contoured apart.
std::vector<std::string> warningsOfBlocks(Team& team, Input& input,
  const std::vector<MeshField>& fields, const ContourParameters& parameters)
{
  const bool hasCellArray =
    std::any_of(fields.begin(), fields.end(), std::mem_fn(&MeshField::onCells));
  if (!team.ranks().any(!parameters.joinBlocks && (hasCellArray || parameters.closeBorders)))
  {
    return {};
  }
  if (!team.ranks().all(input.betweenBlocks.has_value()))
  {
    input.betweenBlocks = SharedPoints(input.meshes, team.ranks(), Joining::DifferentBlocks);
  }
  // The means differ between the two sides, and an isovalue may lie between them.
  std::vector<Seam> ranges(1);
  for (std::size_t mesh = 0; mesh < fields.size(); ++mesh)
  {
    const HostView values(
      input.betweenBlocks->of(mesh).empty() ? ArrayView{} : input.samples[mesh].values);
    for (const Local point : input.betweenBlocks->of(mesh))
    {
      ranges[0] = { std::min(ranges[0].low, values.at(point)),
        std::max(ranges[0].high, values.at(point)), hasCellArray };
    }
  }
  Seam all;
  for (const Seam& range : team.ranks().concatenate(ranges))
  {
    all = { std::min(all.low, range.low), std::max(all.high, range.high),
      all.onCells || range.onCells };
  }
  return warningsOfSeams({ all }, parameters);
}

/// Whether the host has anything to add to the fragments, to join or to take away.
bool needsHost(const Input& input, const ContourParameters& parameters)
{
  bool isNeeded = input.meshes.isCut() || input.shared.exist || parameters.closeBorders ||
    parameters.globalIds || parameters.gradients;
  for (std::size_t index = 0; index < input.meshes.size(); ++index)
  {
    const unstructured::HostMesh& mesh = input.meshes[index];
    isNeeded = isNeeded || (mesh.hasGhosts && !parameters.ghostCells) ||
      mesh.types.leastDimension() < mesh.view.dimension;
  }
  return isNeeded;
}

/// The fragments stay on their partitions, unless `goesToHost` or the meshes stream.
Fragments extractAll(Team& team, Input& input, const ContourParameters& parameters, bool goesToHost)
{
  ContourParameters forHost = parameters;
  forHost.vertexSources = forHost.cellSources = true;
  input.tables.resize(team.size());
  return input.meshes.map(team, 0.5,
    [&](Chunk& chunk)
    {
      Buffer<contour::Case>& tables = input.tables[chunk.partition->index()];
      if (!tables)
      {
        tables = chunk.partition->copyOf(caseTables());
      }
      const bool leaves = goesToHost || input.meshes.isStreamed();
      return mapped(parameters.isovalues,
        [&](double isovalue)
        {
          team.progress().advance();
          Fragment fragment = extract(
            chunk, input.samples[chunk.mesh], isovalue, leaves ? forHost : parameters, tables);
          if (leaves)
          {
            download(fragment);
          }
          return fragment;
        });
    });
}

/// Returns whether the caps of several isovalues overlap.
bool closeBorders(
  Team& team, Input& input, Fragments& fragments, const ContourParameters& parameters)
{
  bool overlap = false;
  for (std::size_t mesh = 0; mesh < fragments.size(); ++mesh)
  {
    Index capped = 0;
    for (std::size_t level = 0; level < fragments[mesh].size(); ++level)
    {
      team.progress().advance();
      addCaps(fragments[mesh][level], input.meshes[mesh].view, (*input.boundaries)[mesh],
        input.samples[mesh], parameters.isovalues[level], parameters);
      capped += fragments[mesh][level].caps > 0;
    }
    overlap = overlap || capped > 1;
  }
  return overlap;
}

std::vector<Surface> finishOnHost(Team& team, Input& input, Fragments fragments,
  const std::vector<MeshField>& fields, const ContourParameters& parameters)
{
  return tabulated(fields.size(),
    [&](std::size_t index)
    {
      team.progress().advance();
      const unstructured::HostMesh& mesh = input.meshes[index];
      std::vector<Fragment> levels = std::move(fragments[index]);
      for (std::size_t level = 0; level < levels.size() && mesh.hasGhosts && !parameters.ghostCells;
           ++level)
      {
        removeGhosts(levels[level], mesh.view);
      }
      return surfaceOf(levels, mesh, fields[index],
        parameters.gradients ? (*input.gradients)[index][0] : Array{}, parameters);
    });
}

/// Brings what is kept up to date with the fields and the parameters.
std::shared_ptr<Input> prepare(
  Team& team, const std::vector<MeshField>& fields, const ContourParameters& parameters)
{
  const bool hasLinks = parameters.gradients || parameters.closeBorders ||
    std::any_of(fields.begin(), fields.end(), std::mem_fn(&MeshField::onCells));
  auto input = unstructured::keptInput<Input>(team, fields, { 12, 8, hasLinks },
    parameters.joinBlocks ? Joining::All : Joining::PiecesOfABlock);
  input->read(team, fields, true, [&] { input->gradients.reset(); });
  const std::vector<Index> lacks = team.ranks().maximum(
    { parameters.gradients && !input->gradients, parameters.closeBorders && !input->boundaries });
  if (lacks[0] > 0)
  {
    findGradients(team, *input, fields);
  }
  if (lacks[1] > 0)
  {
    input->boundaries = findBoundaries(team, input->meshes, input->shared);
  }
  return input;
}

void drive(Team& team, const std::vector<MeshField>& given, const ContourParameters& parameters,
  std::vector<Surface>& surfaces)
{
  team.beginPhase("prepare");
  const std::vector<MeshField> fields =
    unstructured::withPointsMerged(team, given, team.warnings());
  const std::shared_ptr<Input> input = prepare(team, fields, parameters);
  team.warnOnFirstRank(warningsOfBlocks(team, *input, fields, parameters));

  team.beginPhase("extract");
  const bool hostTakesPart = team.ranks().any(needsHost(*input, parameters));
  Fragments fragments = extractAll(team, *input, parameters, hostTakesPart);
  bool hasTinyCells = false;
  for (const std::vector<Fragment>& levels : fragments)
  {
    hasTinyCells = hasTinyCells ||
      std::any_of(levels.begin(), levels.end(), std::mem_fn(&Fragment::hasTinyCells));
  }

  team.beginPhase("output");
  bool capsOverlap = false;
  if (hostTakesPart || input->meshes.isStreamed())
  {
    fragments = mergeChunks(input->meshes, std::move(fragments), team.progress());
    capsOverlap = parameters.closeBorders && closeBorders(team, *input, fragments, parameters);
    if (hostTakesPart)
    {
      agreeOnSeams(fragments, input->meshes, input->shared, team.ranks(), parameters);
    }
    surfaces = finishOnHost(team, *input, std::move(fragments), fields, parameters);
  }
  else
  {
    surfaces = downloadSurfaces(team, fragments, input->meshes, fields, parameters);
  }
  for (Surface& surface : surfaces)
  {
    team.deliver({ &surface.points, &surface.normals, &surface.gradients, &surface.scalars,
      &surface.offsets, &surface.connectivity, &surface.edgeEnds, &surface.weights,
      &surface.cellSources, &surface.globalIds });
    for (std::size_t kind = 0; kind < surface.lowerOffsets.size(); ++kind)
    {
      team.deliver({ &surface.lowerOffsets[kind], &surface.lowerConnectivity[kind] });
    }
  }
  contour::warnOfMerging(
    "mesh", hasTinyCells, capsOverlap && parameters.avoidSamples, team.warnings());
}

} // namespace
} // namespace mesh_contour

ContourResult MeshContour::run(const Execution& execution, const std::vector<MeshField>& fields,
  const ContourParameters& parameters)
{
  contour::requireFinite(parameters.isovalues);
  unstructured::validate(fields);
  for (const MeshField& field : fields)
  {
    if (field.components != 1)
    {
      throw BadInput(text("The field has ", field.components, " components. Give one of them."));
    }
  }
  ContourResult result;
  result.report = executor().run(execution, mesh_contour::workloadOf(fields, parameters),
    [&](Team& team) { mesh_contour::drive(team, fields, parameters, result.surfaces); });
  return result;
}

} // namespace halvix
