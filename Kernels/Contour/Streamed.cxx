#include "halvix/Contour/Drivers.h"
#include "halvix/Contour/Emitter.h"
#include "halvix/Runtime/Parallel.h"

#include <cstring>
#include <future>

namespace halvix::contour
{
namespace
{

/// For each isovalue, and each slab of a partition.
using Pieces = std::vector<std::vector<Surface>>;

/// Contours one slab into a surface of its own for each isovalue, since its place in the whole is
/// not known until the last slab has passed.
void contourSlab(
  SlabShare share, const Team& team, const Job& job, const Plan& plan, Pieces& pieces)
{
  const double pass = Worth(team, job).passOver(share);
  const Slab& slab = share.slabs().front();
  for (Index level = 0; level < job.levels(); ++level)
  {
    const Survey survey = surveyShare(share, job, job.parameters.isovalues[level], pass);
    Surface& piece = pieces[level].emplace_back(shapeSurface(job.layouts[slab.range.grid],
      job.parameters, survey.of(slab), survey.beforeMark.back().vertices));
    const auto arrays = emittedArrays(piece);
    allocateArrays({ arrays.begin(), arrays.end() }, team.outputPages());
    Emitter emitter(share, job, plan, emittedBytes(piece, survey.of(slab)));
    emitter.emit(survey, { { &piece, 0, 0 } }, pass);
    emitter.finish();
  }
}

Pieces streamSlabs(Partition& partition, const Team& team, const Job& job, const Plan& plan)
{
  Pieces pieces(job.levels());
  // This thread only uploads, so that the link never waits for one to wake.
  std::future<void> contouring = std::async(std::launch::deferred, [] {});
  for (const SlabRange& range : plan.shares[partition.index()])
  {
    SlabShare share(partition, { range });
    share.load(job, Worth(team, job).uploadOf(share));
    contouring.get();
    contouring = std::async(partition.onHost() ? std::launch::deferred : std::launch::async,
      [&, loaded = std::move(share)]() mutable
      { contourSlab(std::move(loaded), team, job, plan, pieces); });
  }
  contouring.get();
  return pieces;
}

void copyInto(const HostArray& whole, Index firstValue, const HostArray& piece)
{
  const Index offset = firstValue * sizeOf(piece.type);
  parallelFor(piece.bytes(), 256 * KiB,
    [&](Index begin, Index end)
    {
      std::memcpy(
        whole.as<std::byte>() + offset + begin, piece.as<std::byte>() + begin, end - begin);
    });
}

template <class To, class From>
void copyShifted(To* to, const From* from, Index count, Index shift)
{
  parallelFor(count, lightGrain,
    [=](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        to[index] = static_cast<To>(from[index] + shift);
      }
    });
}

void join(const Surface& piece, const Placement& placement)
{
  const Surface& whole = *placement.surface;
  copyInto(whole.points, 3 * placement.firstVertex, piece.points);
  copyInto(whole.normals, 3 * placement.firstVertex, piece.normals);
  copyInto(whole.gradients, 3 * placement.firstVertex, piece.gradients);
  copyInto(whole.edges, placement.firstVertex, piece.edges);
  copyInto(whole.weights, placement.firstVertex, piece.weights);
  copyInto(whole.cellSources, placement.firstCell, piece.cellSources);

  const auto copyCells = [&](auto* to, const auto* from)
  {
    copyShifted(to + placement.firstCell * whole.cornersPerCell, from, piece.connectivity.size,
      placement.firstVertex);
  };
  if (piece.connectivity.type == ScalarType::Int64)
  {
    copyCells(whole.connectivity.as<std::int64_t>(), piece.connectivity.as<std::int64_t>());
  }
  else if (whole.connectivity.type == ScalarType::Int64)
  {
    copyCells(whole.connectivity.as<std::int64_t>(), piece.connectivity.as<std::int32_t>());
  }
  else
  {
    copyCells(whole.connectivity.as<std::int32_t>(), piece.connectivity.as<std::int32_t>());
  }
}

} // namespace

std::vector<Surface> contourStreamed(Team& team, const Job& job, const Plan& plan)
{
  std::optional<Phase> phase(std::in_place, team.progress(), "stream");
  PerPart<Surface> pieces(team.size());
  team.forEachInTurn([&](Partition& partition)
    { pieces[partition.index()] = streamSlabs(partition, team, job, plan); });

  phase.emplace(team.progress(), "join");
  PerPart<Counts> counts(team.size());
  std::vector<std::array<Index, 3>> parts;
  for (int partition = 0; partition < team.size(); ++partition)
  {
    counts[partition].resize(job.levels());
    for (Index level = 0; level < job.levels(); ++level)
    {
      for (const Surface& piece : pieces[partition][level])
      {
        parts.push_back({ partition, level, static_cast<Index>(counts[partition][level].size()) });
        counts[partition][level].push_back({ 0, piece.vertexCount(), piece.cellCount() });
      }
    }
  }
  Assembly assembly(job, plan, counts, Pages::Ordinary, team.progress());
  parallelFor(static_cast<Index>(parts.size()), 1,
    [&](Index part, Index /*end*/)
    {
      team.progress().advance();
      const auto [partition, level, slab] = parts[part];
      join(pieces[partition][level][slab], assembly.placements(partition, level)[slab]);
    });
  assembly.fillRegularArrays();
  return assembly.finish();
}

} // namespace halvix::contour
