#include "halvix/Contour/Drivers.h"
#include "halvix/Contour/Emitter.h"
#include "halvix/Runtime/Parallel.h"

#include <cstring>
#include <future>

namespace halvix::contour
{
namespace
{

/// Contours one slab into a surface of its own for each isovalue, since its place in the whole is
/// not known until the last slab has passed.
std::vector<Surface> contourSlab(
  Slab slab, const Team& team, const Job& job, const Plan& plan, const Mirror& cases)
{
  const Worth worth(team, job);
  const Layout& layout = job.layouts[slab.range().grid];
  const double emitting = worth.pass * static_cast<double>(slab.range().groups());
  std::vector<Slab> alone;
  alone.push_back(std::move(slab));
  std::vector<Surface> pieces(job.levels());
  for (Index level = 0; level < job.levels(); ++level)
  {
    const double isovalue = job.parameters.isovalues[level];
    const Survey survey = std::move(surveySlabs(alone, job, isovalue, cases, worth.pass).front());
    Surface& piece = pieces[level];
    piece = shapeSurface(layout, job.parameters, survey.total, survey.beforeMark.back().vertices);
    allocateArrays(emittedArrays(piece), team.outputPages());
    Emitter emitter(alone[0].partition(), cases, plan, emittedBytes(piece, survey.total));
    emitter.emit(alone[0], layout, survey, isovalue, { &piece, 0, 0 }, emitting);
    emitter.finish();
  }
  return pieces;
}

std::vector<std::vector<Surface>> streamShare(
  Partition& partition, const Team& team, const Job& job, const Plan& plan)
{
  const Mirror cases = mirrorCases(partition);
  std::vector<std::vector<Surface>> pieces;
  // This thread only uploads, so that the link never waits for one to wake.
  std::future<void> contouring = std::async(std::launch::deferred, [] {});
  for (const SlabRange& range : plan.shares[partition.index()])
  {
    Slab slab(partition, range);
    slab.load(
      job.layouts[range.grid], Worth(team, job).upload * static_cast<double>(range.groups()));
    contouring.get();
    contouring = std::async(partition.onHost() ? std::launch::deferred : std::launch::async,
      [&, loaded = std::move(slab)]() mutable
      { pieces.push_back(contourSlab(std::move(loaded), team, job, plan, cases)); });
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
    { pieces[partition.index()] = streamShare(partition, team, job, plan); });

  phase.emplace(team.progress(), "join");
  PerPart<Counts> counts(team.size());
  std::vector<std::array<Index, 3>> parts;
  for (int partition = 0; partition < team.size(); ++partition)
  {
    counts[partition].resize(pieces[partition].size());
    for (Index slab = 0; slab < static_cast<Index>(pieces[partition].size()); ++slab)
    {
      for (Index level = 0; level < job.levels(); ++level)
      {
        const Surface& piece = pieces[partition][slab][level];
        counts[partition][slab].push_back({ 0, piece.vertexCount(), piece.cellCount() });
        parts.push_back({ partition, slab, level });
      }
    }
  }
  Assembly assembly(job, plan, counts, Pages::Ordinary, team.progress());
  parallelFor(static_cast<Index>(parts.size()), 1,
    [&](Index part, Index /*end*/)
    {
      team.progress().advance();
      const auto [partition, slab, level] = parts[part];
      join(pieces[partition][slab][level], assembly.placement(partition, slab, level));
    });
  assembly.fillRegularArrays();
  return assembly.finish();
}

} // namespace halvix::contour
