// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/Steps.h"
#include "halvix/Device/DownloadQueue.h"
#include "halvix/Primitives/HostLists.h"

namespace halvix::mesh_contour
{
namespace
{

/// A chunk's fragment, with the edges in the whole mesh's numbers.
struct Contribution
{
  const unstructured::Submesh* submesh;
  Fragment* fragment;

  /// The vertices whose edge starts at one of the chunk's own points. Only it has all their
  /// triangles, and its points follow those of the last chunk, so these ranges are in order.
  Index firstOwn = 0;
  Index endOwn = 0;
};

Contribution contributionOf(const unstructured::Submesh& submesh, Fragment& fragment)
{
  const Crossing* const edges = fragment.edges.as<Crossing>();
  const auto before = [&](Local point) {
    return std::lower_bound(edges, edges + fragment.vertexCount(), Crossing{ point, 0 }) - edges;
  };
  const Contribution contribution{ &submesh, &fragment, before(submesh.own.first),
    before(submesh.own.first + submesh.own.count) };
  forEachOnHost(fragment.edges.size,
    [&, ends = fragment.edges.as<Local>()](Index at)
    { ends[at] = submesh.pointInWhole(ends[at]); });
  return contribution;
}

Fragment merge(const std::vector<Contribution>& parts, int dimension)
{
  Fragment merged;
  for (const auto& [array, width] : Fragment::ofVertices)
  {
    merged.*array = joinOnHost(mapped(parts,
      [array = array, width = width](const Contribution& part)
      {
        const Array& values = part.fragment->*array;
        return values.size > 0
          ? values.slice(part.firstOwn * width, (part.endOwn - part.firstOwn) * width)
          : values;
      }));
  }
  const Crossing* const all = merged.edges.as<Crossing>();
  std::vector<Array> corners;
  std::vector<Array> sources;
  Index earlier = 0;
  for (const Contribution& part : parts)
  {
    const Fragment& fragment = *part.fragment;
    const Local* const cells = fragment.sources.as<Local>();
    const std::vector<Local> owned = selectOnHost(fragment.sources.size,
      [&](Index primitive) { return part.submesh->ownsCell(cells[primitive]); });
    sources.push_back(tabulateOnHost<Local>(static_cast<Index>(owned.size()),
      [&](Index at) { return part.submesh->cellInWhole(cells[owned[at]]); }));
    corners.push_back(pickOnHost(fragment.corners, dimension, owned));
    forEachOnHost(corners.back().size,
      [&, vertices = corners.back().as<Local>()](Index at)
      {
        const Index vertex = vertices[at];
        const bool isOwn = vertex >= part.firstOwn && vertex < part.endOwn;
        vertices[at] = static_cast<Local>(isOwn ? earlier + vertex - part.firstOwn
                                                : std::lower_bound(all, all + merged.vertexCount(),
                                                    fragment.edges.as<Crossing>()[vertex]) -
              all);
      });
    earlier += part.endOwn - part.firstOwn;
    merged.hasTinyCells |= fragment.hasTinyCells;
  }
  merged.corners = joinOnHost(corners);
  merged.sources = joinOnHost(sources);
  requireLocalIndices(merged.corners.size);

  const Local* const cells = merged.sources.as<Local>();
  if (!std::is_sorted(cells, cells + merged.sources.size))
  {
    std::vector<Local> order(merged.sources.size);
    std::iota(order.begin(), order.end(), 0);
    onHostThreads(
      [&]
      {
        tbb::parallel_sort(
          order, [&](Local a, Local b) { return std::pair(cells[a], a) < std::pair(cells[b], b); });
      });
    merged.corners = pickOnHost(merged.corners, dimension, order);
    merged.sources = pickOnHost(merged.sources, 1, order);
  }
  return merged;
}

} // namespace

void download(Fragment& fragment)
{
  Partition* const partition = std::exchange(fragment.partition, nullptr);
  if (!partition)
  {
    return;
  }
  const std::vector<Array*> arrays{ &fragment.points, &fragment.normals, &fragment.edges,
    &fragment.weights, &fragment.corners, &fragment.sources };
  const std::vector<Array> onDevice = mapped(arrays,
    [](Array* array) {
      return std::exchange(*array, { nullptr, array->type, array->size });
    });
  allocateArrays(arrays, partition->onHost() ? Pages::Ordinary : Pages::Locked);
  DownloadQueue downloads(*partition);
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    downloads.add(*arrays[index], onDevice[index].memory);
  }
  downloads.send();
  downloads.finish();
}

Fragments mergeChunks(const MeshSet& meshes, Fragments ofChunks, Progress& progress)
{
  Fragments ofMeshes(meshes.size());
  const std::vector<Chunk>& chunks = meshes.chunks();
  for (std::size_t first = 0, end = 0; first < chunks.size(); first = end)
  {
    const int mesh = chunks[first].mesh;
    while (end < chunks.size() && chunks[end].mesh == mesh)
    {
      ++end;
    }
    for (std::size_t level = 0; level < ofChunks[first].size(); ++level)
    {
      progress.advance();
      const auto partOf = [&](std::size_t index)
      { return contributionOf(chunks[first + index].submesh, ofChunks[first + index][level]); };
      ofMeshes[mesh].push_back(chunks[first].submesh.isWhole()
          ? ofChunks[first][level]
          : merge(tabulated(end - first, partOf), meshes[mesh].view.dimension));
      std::for_each(
        &ofChunks[first], ofChunks.data() + end, [&](auto& levels) { levels[level] = {}; });
    }
  }
  return ofMeshes;
}

Fragment concatenate(const std::vector<Fragment>& fragments)
{
  Fragment all;
  for (const auto& [array, width] : Fragment::ofVertices)
  {
    all.*array = joinOnHost(mapped(fragments, array));
  }
  all.corners = joinOnHost(mapped(fragments, &Fragment::corners));
  all.sources = joinOnHost(mapped(fragments, &Fragment::sources));
  requireLocalIndices(all.corners.size);
  return all;
}

void removeGhosts(Fragment& fragment, const MeshView& mesh)
{
  const std::vector<Local> kept = selectOnHost(fragment.sources.size,
    [&](Index primitive)
    { return !mesh.has(fragment.sources.as<Local>()[primitive], unstructured::GhostCell); });
  fragment.corners = pickOnHost(fragment.corners, mesh.dimension, kept);
  fragment.sources = pickOnHost(fragment.sources, 1, kept);
  auto* const corners = fragment.corners.as<Local>();
  std::vector<Local> numbers(fragment.vertexCount());
  forEachOnHost(fragment.corners.size, [&](Index at) { atomic::store(&numbers[corners[at]], 1); });
  const std::vector<Local> used =
    selectOnHost(fragment.vertexCount(), [&](Index vertex) { return numbers[vertex] != 0; });
  forEachOnHost(
    static_cast<Index>(used.size()), [&](Index at) { numbers[used[at]] = static_cast<Local>(at); });
  forEachOnHost(fragment.corners.size, [&](Index at) { corners[at] = numbers[corners[at]]; });
  for (const auto& [array, width] : Fragment::ofVertices)
  {
    fragment.*array = pickOnHost(fragment.*array, width, used);
  }
}

} // namespace halvix::mesh_contour
