#include "halvix/Contour/Emitter.h"

#include "halvix/Contour/EmitKernels.h"
#include "halvix/Runtime/Launch.h"

#include <algorithm>

namespace halvix::contour
{
namespace
{

// The first chunk's kernels overlap with nothing, and each chunk costs some calls.
constexpr Index preferredChunks = 12;
constexpr Index smallestChunkBytes = 4 * MiB;

Index chunkBytesFor(const Partition& partition, const Plan& plan, Index expectedBytes)
{
  return partition.onHost() ? plan.largestChunkBytes
                            : std::min(plan.largestChunkBytes,
                                std::max(expectedBytes / preferredChunks, smallestChunkBytes));
}

/// The output, and the lists that it is made from.
Index deviceBytesOf(const Surface& surface, const Counts& counts)
{
  return emittedBytes(surface, counts) + counts.words * bytesOf<EdgeWord> +
    (counts.vertices + counts.primitives) * bytesOf<Index>;
}

} // namespace

struct Emitter::Chunk
{
  const Slab& slab;
  const Layout& layout;
  const Survey& survey;
  double isovalue;
  const Placement& placement;
  Index beginMark;
  Index endMark;
};

Emitter::Emitter(Partition& partition, const Mirror& cases, const Plan& plan, Index expectedBytes)
  : partition_(partition)
  , cases_(cases)
  , chunkBytes_(chunkBytesFor(partition, plan, expectedBytes))
  , outbox_(partition, (chunksInFlight + 1) * chunkBytes_)
{
}

void Emitter::emit(const Slab& slab, const Layout& layout, const Survey& survey, double isovalue,
  const Placement& placement, double progress)
{
  const Index lastMark = slab.range().marks().lastOwn();
  const auto countsBetween = [&](Index begin, Index end)
  { return survey.beforeMark[end] - survey.beforeMark[begin]; };
  for (Index begin = 0, end = 1; begin < lastMark; begin = end++)
  {
    while (end < lastMark &&
      deviceBytesOf(*placement.surface, countsBetween(begin, end + 1)) <= chunkBytes_)
    {
      ++end;
    }
    if (countsBetween(begin, end).words > 0)
    {
      emitChunk({ slab, layout, survey, isovalue, placement, begin, end });
    }
    partition_.run().progress->advance(
      progress * static_cast<double>(end - begin) / static_cast<double>(lastMark));
  }
}

void Emitter::emitChunk(const Chunk& chunk)
{
  const Layout& layout = chunk.layout;
  const Surface& surface = *chunk.placement.surface;
  const Survey::Trace& trace = chunk.survey.trace;
  const Marks marks = chunk.slab.range().marks();
  const Index beginGroup = marks.groupOf(chunk.beginMark);
  const Index endGroup = marks.groupOf(chunk.endMark);
  const Index listedEnd = std::min(endGroup + layout.lattice.reach(), marks.numberedGroups);
  Index listedMark = chunk.endMark;
  while (marks.groupOf(listedMark) < listedEnd)
  {
    ++listedMark;
  }

  const Counts base = chunk.survey.beforeMark[chunk.beginMark];
  const Counts own = chunk.survey.beforeMark[chunk.endMark] - base;
  const auto perVertex = [&](const HostArray& array, Index width)
  { return stage(array, width, chunk.placement.firstVertex + base.vertices, own.vertices); };
  const auto perCell = [&](const HostArray& array, Index width)
  { return stage(array, width, chunk.placement.firstCell + base.primitives, own.primitives); };
  const auto vectors = [&](const HostArray& array) {
    return VectorOutput{ perVertex(array, 3), array.type == ScalarType::Float64 };
  };

  const ChunkGroups groups{ chunk.slab.range().begin + beginGroup,
    partition_.address(trace.activeWords) + beginGroup,
    partition_.address(trace.before) + beginGroup, base };
  const auto edgeWords =
    partition_.allocate<EdgeWord>(chunk.survey.beforeMark[listedMark].words - base.words);
  const auto primitives = partition_.allocate<Word>(own.primitives);
  const auto unwantedEdges = partition_.allocate<Index>(surface.edges.memory ? 0 : own.vertices);
  Index* const edges = unwantedEdges ? partition_.address(unwantedEdges)
                                     : static_cast<Index*>(perVertex(surface.edges, 1));

  launch(partition_, listedEnd - beginGroup,
    ListGroups{ cutOf(chunk.slab, layout, trace, cases_), groups, endGroup - beginGroup,
      partition_.address(edgeWords), edges, partition_.address(primitives) });
  withScalarType(layout.grid.values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      launch(partition_, own.vertices,
        PlaceVertices<T>{ chunk.slab.field<T>(layout), Level<T>(chunk.isovalue), edges,
          vectors(surface.points), vectors(surface.normals), vectors(surface.gradients),
          static_cast<double*>(perVertex(surface.weights, 1)) });
    });
  launch(partition_, own.primitives,
    Connect{ layout.lattice, groups, partition_.address(edgeWords), partition_.address(primitives),
      chunk.placement.firstVertex, layout.mirrored,
      { perCell(surface.connectivity, surface.cornersPerCell),
        surface.connectivity.type == ScalarType::Int64 },
      static_cast<Index*>(perCell(surface.cellSources, 1)) });
  outbox_.send();
}

void* Emitter::stage(const HostArray& array, Index width, Index first, Index count)
{
  const Index tupleBytes = width * sizeOf(array.type);
  return array.memory
    ? outbox_.stage(array.as<std::byte>() + first * tupleBytes, count * tupleBytes)
    : nullptr;
}

} // namespace halvix::contour
