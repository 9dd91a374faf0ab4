// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Steps.h"
#include "halvix/Device/Parallel.h"

#include <algorithm>
#include <cstring>
#include <future>

namespace halvix::contour
{
namespace
{

/// The partial surfaces of one partition, indexed by [isovalue][slab].
using Fragments = std::vector<std::vector<Surface>>;

/// Contours one slab into a separate surface for each isovalue, since the slab's offset in the
/// final surface is not known until all slabs have been counted.
void contourSlab(
  SlabSet slabSet, const Team& team, const Job& job, const Plan& plan, Fragments& fragments)
{
  const Slab& slab = slabSet.slabs().front();
  for (Index level = 0; level < job.levels(); ++level)
  {
    const Survey survey = surveySlabs(slabSet, job, job.parameters.isovalues[level]);
    Surface& fragment = fragments[level].emplace_back(shapeSurface(job.layouts[slab.range.grid],
      job.parameters, survey.of(slab), survey.beforeMark.back().vertices));
    allocateArrays(emittedArrays(fragment), team.outputPages());
    Emitter emitter(slabSet, job, plan, emittedBytes(fragment, survey.of(slab)));
    emitter.emit(survey, { { &fragment, 0, 0 } });
    emitter.finish();
  }
}

Fragments streamSlabs(Partition& partition, const Team& team, const Job& job, const Plan& plan)
{
  Fragments fragments(job.levels());
  // This thread uploads and another contours, so that no upload waits for a thread to wake.
  std::future<void> contouring = std::async(std::launch::deferred, [] {});
  for (const SlabRange& range : plan.slabRanges[partition.index()])
  {
    SlabSet slabSet(partition, { range });
    slabSet.load(job);
    contouring.get();
    contouring = std::async(partition.onHost() ? std::launch::deferred : std::launch::async,
      [&, loaded = std::move(slabSet)]() mutable
      { contourSlab(std::move(loaded), team, job, plan, fragments); });
  }
  contouring.get();
  return fragments;
}

void copyInto(const HostArray& whole, Index firstValue, const HostArray& fragment)
{
  std::byte* const to = whole.as<std::byte>() + firstValue * sizeOf(fragment.type);
  parallelFor(fragment.bytes(), 256 * KiB,
    [&](Index begin, Index end)
    { std::memcpy(to + begin, fragment.as<std::byte>() + begin, end - begin); });
}

/// Calls `work` with the values of an Int32 or Int64 array.
template <class Work>
void withIndices(const HostArray& array, const Work& work)
{
  array.type == ScalarType::Int64 ? work(array.as<std::int64_t>()) : work(array.as<std::int32_t>());
}

void join(const Surface& fragment, const Placement& placement)
{
  const Surface& whole = *placement.surface;
  copyInto(whole.points, 3 * placement.firstVertex, fragment.points);
  copyInto(whole.normals, 3 * placement.firstVertex, fragment.normals);
  copyInto(whole.gradients, 3 * placement.firstVertex, fragment.gradients);
  copyInto(whole.edges, placement.firstVertex, fragment.edges);
  copyInto(whole.weights, placement.firstVertex, fragment.weights);
  copyInto(whole.cellSources, placement.firstCell, fragment.cellSources);

  const auto copyShifted = [&](const auto* from, auto* to)
  {
    to += placement.firstCell * whole.cornersPerCell;
    parallelFor(fragment.connectivity.size, lightGrain,
      [=, shift = placement.firstVertex](Index begin, Index end)
      {
        std::transform(
          from + begin, from + end, to + begin, [=](Index vertex) { return vertex + shift; });
      });
  };
  withIndices(fragment.connectivity,
    [&](const auto* from)
    { withIndices(whole.connectivity, [&](auto* to) { copyShifted(from, to); }); });
}

} // namespace

std::vector<Surface> contourStreamed(Team& team, const Job& job, const Plan& plan)
{
  team.beginPhase("stream");
  PerSlabAndLevel<Surface> fragments(team.size());
  team.forEachInTurn([&](Partition& partition)
    { fragments[partition.index()] = streamSlabs(partition, team, job, plan); });

  team.beginPhase("join");
  PerSlabAndLevel<Counts> counts(team.size());
  std::vector<std::array<Index, 3>> parts;
  for (int partition = 0; partition < team.size(); ++partition)
  {
    counts[partition].resize(job.levels());
    for (Index level = 0; level < job.levels(); ++level)
    {
      for (const Surface& fragment : fragments[partition][level])
      {
        parts.push_back({ partition, level, static_cast<Index>(counts[partition][level].size()) });
        counts[partition][level].push_back({ 0, fragment.vertexCount(), fragment.cellCount() });
      }
    }
  }
  Assembly assembly(team, job, plan, counts);
  parallelFor(static_cast<Index>(parts.size()), 1,
    [&](Index part, Index /*end*/)
    {
      team.progress().advance();
      const auto [partition, level, slab] = parts[part];
      join(fragments[partition][level][slab], assembly.placements(partition, level)[slab]);
    });
  assembly.fillRegularArrays();
  return assembly.finish();
}

} // namespace halvix::contour
