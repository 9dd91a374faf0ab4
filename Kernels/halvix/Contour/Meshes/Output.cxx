// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/Steps.h"
#include "halvix/Contour/Meshes/VertexKernels.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Primitives/Sequence.h"

#include <deque>

namespace halvix::mesh_contour
{
namespace
{

/// A surface whose arrays have their types and sizes, and no memory yet.
Surface shapeOf(const std::vector<Fragment>& levels, const MeshView& mesh, const MeshField& field,
  const ContourParameters& parameters)
{
  Index vertices = 0;
  Index corners = 0;
  for (const Fragment& fragment : levels)
  {
    vertices += fragment.vertexCount();
    corners += fragment.corners.size;
  }
  const auto shaped = [](bool isWanted, ScalarType type, Index size) {
    return Array{ nullptr, type, isWanted ? size : 0 };
  };
  const bool isWide = parameters.wideIndices || corners > std::numeric_limits<Local>::max();
  Surface surface;
  surface.cornersPerCell = std::max(mesh.dimension, 1);
  const Index cells = corners / surface.cornersPerCell;
  surface.points = shaped(true, pointTypeOf(mesh, parameters), 3 * vertices);
  surface.normals =
    shaped(parameters.normals && mesh.dimension == 3, ScalarType::Float32, 3 * vertices);
  surface.scalars = shaped(parameters.scalars, floatingTypeFor(field.values.type), vertices);
  surface.offsets = shaped(true, indexType(isWide), cells + 1);
  surface.connectivity = shaped(true, indexType(isWide), corners);
  surface.edgeEnds = shaped(parameters.vertexSources, ScalarType::Int32, 2 * vertices);
  surface.weights = shaped(parameters.vertexSources, ScalarType::Float64, vertices);
  surface.cellSources = shaped(parameters.cellSources, ScalarType::Int64, cells);
  surface.globalIds.type = ScalarType::Int64;
  return surface;
}

void fillRegularArrays(Partition* partition, const Surface& surface,
  const std::vector<Fragment>& levels, const std::vector<double>& isovalues)
{
  fillSequence(partition, surface.offsets, { 0, surface.cornersPerCell });
  Index first = 0;
  for (std::size_t level = 0; level < levels.size() && surface.scalars.size > 0; ++level)
  {
    fillSequence(partition, surface.scalars.slice(first, levels[level].vertexCount()),
      { isovalues[level], 0 });
    first += levels[level].vertexCount();
  }
}

/// Copies a mesh's fragments into its surface. `downloads` is null if they are in host memory.
void copyLevels(
  const std::vector<Fragment>& levels, const Surface& surface, DownloadQueue* downloads)
{
  const auto copy = [&](const Array& from, const Array& to, Index first, Index shift)
  {
    const Array target = to.size > 0 ? to.slice(first, from.size) : to;
    const bool isPlain = from.type == to.type && shift == 0;
    if (isPlain && downloads)
    {
      downloads->add(target, from.memory);
    }
    else if (isPlain)
    {
      parallelFor(target.bytes(), MiB,
        [&](Index begin, Index end)
        {
          std::copy(from.as<std::byte>() + begin, from.as<std::byte>() + end,
            target.as<std::byte>() + begin);
        });
    }
    else
    {
      const ShiftIndices kernel{ from.as<Local>(), shift,
        { downloads ? downloads->stage(target) : target.memory.get(),
          to.type == ScalarType::Int64 } };
      downloads ? launch(*levels[0].partition, target.size, kernel)
                : forEachOnHost(target.size, kernel);
    }
  };
  Index vertices = 0;
  Index corners = 0;
  for (const Fragment& fragment : levels)
  {
    if (downloads)
    {
      const bool isStaged = vertices > 0 || surface.connectivity.type == ScalarType::Int64;
      downloads->open((isStaged ? fragment.corners.size * sizeOf(surface.connectivity.type) : 0) +
          fragment.sources.size * bytesOf<Index>,
        2);
    }
    copy(fragment.points, surface.points, 3 * vertices, 0);
    copy(fragment.normals, surface.normals, 3 * vertices, 0);
    copy(fragment.edges, surface.edgeEnds, 2 * vertices, 0);
    copy(fragment.weights, surface.weights, vertices, 0);
    copy(fragment.globalIds, surface.globalIds, vertices, 0);
    copy(fragment.corners, surface.connectivity, corners, vertices);
    copy(fragment.sources, surface.cellSources, corners / surface.cornersPerCell, 0);
    if (downloads)
    {
      downloads->send();
    }
    vertices += fragment.vertexCount();
    corners += fragment.corners.size;
  }
}

/// Takes the points and the segments, which repeat a corner, out of the cells of full size.
void separateLowerCells(Surface& surface)
{
  const int width = surface.cornersPerCell;
  const Array all = surface.connectivity;
  const mesh::Indices corners{ all.memory.get(), all.type == ScalarType::Int64 };
  const auto sizeAt = [&](Index cell)
  {
    const auto isNew = [&](int corner) {
      return corner < width && corners[cell * width + corner] != corners[cell * width + corner - 1];
    };
    return 1 + isNew(1) + isNew(2);
  };
  std::vector<Array> sources;
  for (int size = 1; size <= width; ++size)
  {
    const std::vector<Local> cells =
      selectOnHost(all.size / width, [&](Index cell) { return sizeAt(cell) == size; });
    const auto count = static_cast<Index>(cells.size());
    Array& offsets = size < width ? surface.lowerOffsets[size - 1] : surface.offsets;
    Array& connectivity = size < width ? surface.lowerConnectivity[size - 1] : surface.connectivity;
    offsets = { nullptr, all.type, count + 1 };
    connectivity = { nullptr, all.type, count * size };
    allocateArrays({ &offsets, &connectivity });
    fillRegularOffsets(offsets, size);
    forEachOnHost(connectivity.size,
      [&, to = mesh::Indices{ connectivity.memory.get(), corners.isWide }](Index at)
      { to.set(at, corners[Index{ cells[at / size] } * width + at % size]); });
    sources.push_back(pickOnHost(surface.cellSources, 1, cells));
  }
  surface.cellSources = joinOnHost(sources);
}

Array gradientsAt(const std::vector<Fragment>& levels, const Array& ofPoints)
{
  const mesh::Triples gradients{ ofPoints.memory.get(), ofPoints.type == ScalarType::Float64 };
  std::vector<Array> parts{ { nullptr, ofPoints.type } };
  for (const Fragment& fragment : levels)
  {
    Array& part = parts.emplace_back(Array{ nullptr, ofPoints.type, fragment.points.size });
    allocateArrays({ &part });
    forEachOnHost(fragment.vertexCount(),
      [&](Index vertex)
      {
        const Vector gradient = positionOn(
          gradients, fragment.edges.as<Crossing>()[vertex], fragment.weights.as<double>()[vertex]);
        // Cells without volume have no gradient.
        mesh::Triples{ part.memory.get(), gradients.isDouble }.set(
          vertex, isFinite(gradient) ? gradient : Vector{});
      });
  }
  return joinOnHost(parts);
}

} // namespace

Surface surfaceOf(const std::vector<Fragment>& levels, const unstructured::HostMesh& mesh,
  const MeshField& field, const Array& gradients, const ContourParameters& parameters)
{
  Surface surface = shapeOf(levels, mesh.view, field, parameters);
  surface.globalIds.size = parameters.globalIds ? surface.vertexCount() : 0;
  allocateArrays(
    { &surface.points, &surface.normals, &surface.scalars, &surface.offsets, &surface.connectivity,
      &surface.edgeEnds, &surface.weights, &surface.cellSources, &surface.globalIds });
  copyLevels(levels, surface, nullptr);
  fillRegularArrays(nullptr, surface, levels, parameters.isovalues);
  if (parameters.gradients)
  {
    surface.gradients = gradientsAt(levels, gradients);
  }
  if (mesh.types.leastDimension() < mesh.view.dimension)
  {
    separateLowerCells(surface);
  }
  return surface;
}

std::vector<Surface> downloadSurfaces(Team& team, const Fragments& fragments, const MeshSet& meshes,
  const std::vector<MeshField>& fields, const ContourParameters& parameters)
{
  std::vector<Surface> surfaces = tabulated(meshes.size(),
    [&](std::size_t mesh)
    { return shapeOf(fragments[mesh], meshes[mesh].view, fields[mesh], parameters); });
  std::vector<Array*> emitted;
  std::vector<Array*> filled;
  for (Surface& surface : surfaces)
  {
    emitted.insert(emitted.end(),
      { &surface.points, &surface.normals, &surface.connectivity, &surface.edgeEnds,
        &surface.weights, &surface.cellSources });
    std::vector<Array*>& regular = team.outputsToGpu() ? emitted : filled;
    regular.insert(regular.end(), { &surface.offsets, &surface.scalars });
  }
  team.allocateOutput(emitted);
  allocateArrays(filled);
  std::deque<DownloadQueue> downloads;
  for (int index = 0; index < team.size(); ++index)
  {
    downloads.emplace_back(team[index], team.shape().memoryLimit > 0 ? 0 : 256 * MiB);
  }
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
  {
    copyLevels(
      fragments[mesh], surfaces[mesh], &downloads[meshes.chunks()[mesh].partition->index()]);
  }
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
  {
    fillRegularArrays(&team[0], surfaces[mesh], fragments[mesh], parameters.isovalues);
  }
  std::for_each(downloads.begin(), downloads.end(), std::mem_fn(&DownloadQueue::finish));
  return surfaces;
}

} // namespace halvix::mesh_contour
