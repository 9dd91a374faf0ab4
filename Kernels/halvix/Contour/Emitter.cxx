// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Steps.h"

#include "halvix/Contour/EmitKernels.h"
#include "halvix/Primitives/Launch.h"

#include <algorithm>

namespace halvix::contour
{
namespace
{

// A compromise: no download overlaps the first round's kernels, but every round costs API calls.
constexpr Index preferredRounds = 12;
constexpr Index smallestRoundBytes = 4 * MiB;

Index roundBytesFor(const Partition& partition, const Plan& plan, Index expectedBytes)
{
  if (partition.onHost())
  {
    return plan.largestRoundBytes;
  }
  // With nothing to download, one round may take the room of all that would be in flight.
  return expectedBytes == 0 ? (roundsInFlight + 2) * plan.largestRoundBytes
                            : std::min(plan.largestRoundBytes,
                                std::max(expectedBytes / preferredRounds, smallestRoundBytes));
}

/// The device bytes for the output and for the lists of ListGroups.
Index deviceBytesOf(const Surface& surface, const Counts& counts)
{
  return emittedBytes(surface, counts) + counts.words * bytesOf<EdgeWord> +
    (counts.vertices + counts.primitives) * bytesOf<Index>;
}

} // namespace

/// The part of a slab between two marks.
struct Emitter::Chunk
{
  Chunk(const Slab& whole, const Lattice& lattice, const Survey& survey, const Placement& slabPlace,
    Index beginMark, Index endMark)
    : slab(&whole)
    , placement(slabPlace)
    , base(survey.before(whole, beginMark))
    , own(survey.before(whole, endMark) - base)
  {
    const Marks marks = whole.range.marks();
    beginGroup = marks.groupOf(beginMark);
    ownGroups = marks.groupOf(endMark) - beginGroup;
    listedGroups = std::min(ownGroups + lattice.reach(), marks.numberedGroups - beginGroup);
    Index listedMark = endMark;
    while (marks.groupOf(listedMark) < beginGroup + listedGroups)
    {
      ++listedMark;
    }
    listedWords = survey.before(whole, listedMark).words - base.words;
    placement.firstVertex += base.vertices - survey.before(whole, 0).vertices;
    placement.firstCell += base.primitives - survey.before(whole, 0).primitives;
  }

  const Slab* slab;
  Placement placement;
  Counts base;
  Counts own;
  Index beginGroup;
  Index ownGroups;

  /// These include the following groups that the chunk's cells reach into. `listedWords` is an
  /// upper bound.
  Index listedGroups;
  Index listedWords;
};

/// The kernel batches of one round, and the next free entry of each list that its chunks share.
struct Emitter::Round
{
  EdgeWord* edgeWords;
  Index* edges;
  Word* primitives;
  Batch list{};
  Batch write{};
};

Emitter::Emitter(const SlabSet& slabSet, const Job& job, const Plan& plan, Index expectedBytes)
  : slabSet_(slabSet)
  , job_(job)
  , roundBytes_(roundBytesFor(slabSet.partition(), plan, expectedBytes))
  , downloads_(slabSet.partition(), (roundsInFlight + 1) * roundBytes_)
{
}

void Emitter::emit(const Survey& survey, const std::vector<Placement>& placements)
{
  std::vector<Chunk> chunks;
  Index room = roundBytes_;
  Index groupsInRound = 0;
  const auto endRound = [&]
  {
    if (!chunks.empty())
    {
      emitRound(survey, std::exchange(chunks, {}));
    }
    slabSet_.partition().run().progress->advance(
      slabSet_.passProgress(job_, std::exchange(groupsInRound, 0)));
    room = roundBytes_;
  };
  for (std::size_t index = 0; index < placements.size(); ++index)
  {
    const Slab& slab = slabSet_.slabs()[index];
    const Index lastMark = slab.range.marks().lastOwn();
    const auto bytesBetween = [&](Index begin, Index end)
    {
      return deviceBytesOf(
        *placements[index].surface, survey.before(slab, end) - survey.before(slab, begin));
    };
    for (Index begin = 0; begin < lastMark;)
    {
      if (bytesBetween(begin, begin + 1) > room)
      {
        endRound();
      }
      Index end = bytesBetween(begin, lastMark) <= room ? lastMark : begin + 1;
      while (end < lastMark && bytesBetween(begin, end + 1) <= room)
      {
        ++end;
      }
      const Chunk chunk(
        slab, job_.layouts[slab.range.grid].lattice, survey, placements[index], begin, end);
      if (chunk.own.words > 0)
      {
        chunks.push_back(chunk);
      }
      room -= bytesBetween(begin, end);
      groupsInRound += chunk.ownGroups;
      begin = end;
    }
  }
  endRound();
}

void Emitter::emitRound(const Survey& survey, const std::vector<Chunk>& chunks)
{
  Partition& partition = slabSet_.partition();
  Counts listed;
  Index bytes = 0;
  for (const Chunk& chunk : chunks)
  {
    // If the surface has an `edges` array, edges are listed directly into it and need no scratch.
    const Index scratchEdges = chunk.placement.surface->edges.memory ? 0 : chunk.own.vertices;
    listed = listed + Counts{ chunk.listedWords, scratchEdges, chunk.own.primitives };
    bytes += emittedBytes(*chunk.placement.surface, chunk.own);
  }
  downloads_.open(bytes, static_cast<Index>(chunks.size()) * emittedArrayCount);
  const auto edgeWords = partition.allocate<EdgeWord>(listed.words);
  const auto edges = partition.allocate<Index>(listed.vertices);
  const auto primitives = partition.allocate<Word>(listed.primitives);
  Round round{ partition.address(edgeWords), partition.address(edges),
    partition.address(primitives) };
  for (const Chunk& chunk : chunks)
  {
    addChunk(survey, chunk, round);
  }
  round.list.launch(partition);
  round.write.launch(partition);
  downloads_.send();
}

void Emitter::addChunk(const Survey& survey, const Chunk& chunk, Round& round)
{
  const Slab& slab = *chunk.slab;
  const Layout& layout = job_.layouts[slab.range.grid];
  const ContourParameters& parameters = job_.parameters;
  const Surface& surface = *chunk.placement.surface;
  // Where kernels should write some tuples of an array. Null if the array is not allocated.
  const auto stage = [&](const HostArray& array, Index width, Index first, Index count)
  { return array.memory ? downloads_.stage(array.slice(first * width, count * width)) : nullptr; };
  const auto perVertex = [&](const HostArray& array, Index width)
  { return stage(array, width, chunk.placement.firstVertex, chunk.own.vertices); };
  const auto perCell = [&](const HostArray& array, Index width)
  { return stage(array, width, chunk.placement.firstCell, chunk.own.primitives); };
  const auto vectors = [&](const HostArray& array) {
    return mesh::Triples{ perVertex(array, 3), array.type == ScalarType::Float64 };
  };

  const Index record = slab.firstGroup + chunk.beginGroup;
  const ChunkGroups groups{ slab.range.begin + chunk.beginGroup,
    slabSet_.partition().address(survey.classification.activeWords) + record,
    slabSet_.partition().address(survey.classification.before) + record, chunk.base };
  Index* const edges = surface.edges.memory
    ? static_cast<Index*>(perVertex(surface.edges, 1))
    : std::exchange(round.edges, round.edges + chunk.own.vertices);

  round.list.add(chunk.listedGroups,
    ListGroups{ slabSet_.crossings(slab, layout, survey.classification.inside), groups,
      chunk.ownGroups, round.edgeWords, edges, round.primitives });
  withScalarType(slab.values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      round.write.add(chunk.own.vertices,
        PlaceVertices<T>{ slabSet_.field<T>(slab, layout), Level<T>(survey.isovalue), edges,
          vectors(surface.points), vectors(surface.normals), vectors(surface.gradients),
          static_cast<double*>(perVertex(surface.weights, 1)), parameters.insideOut,
          parameters.avoidSamples });
    });
  const mesh::Indices connectivity{ perCell(surface.connectivity, surface.cornersPerCell),
    surface.connectivity.type == ScalarType::Int64 };
  round.write.add(chunk.own.primitives,
    Connect{ layout.lattice, groups, round.edgeWords, round.primitives,
      chunk.placement.firstVertex - chunk.base.vertices, layout.mirrored != parameters.insideOut,
      connectivity, static_cast<Index*>(perCell(surface.cellSources, 1)) });

  round.edgeWords += chunk.listedWords;
  round.primitives += chunk.own.primitives;
}

} // namespace halvix::contour
