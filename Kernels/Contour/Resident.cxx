#include "halvix/Contour/Drivers.h"
#include "halvix/Contour/Emitter.h"
#include "halvix/Runtime/Parallel.h"

#include <future>

namespace halvix::contour
{
namespace
{

/// One partition's input.
struct Share
{
  Mirror cases;
  std::vector<Slab> slabs;
};

struct KeptInput
{
  Plan plan;
  std::vector<Share> shares;
};

/// For each isovalue, and each slab of a share.
using Surveys = std::vector<std::vector<Survey>>;

void keep(Team& team, Plan plan)
{
  std::vector<Share> shares(team.size());
  for (int index = 0; index < team.size(); ++index)
  {
    shares[index].cases = mirrorCases(team[index]);
    for (const SlabRange& range : plan.shares[index])
    {
      shares[index].slabs.emplace_back(team[index], range);
    }
  }
  team.kept<KeptInput>() = { std::move(plan), std::move(shares) };
}

void loadShare(Share& share, const Job& job, const Worth& worth, bool isNew)
{
  const auto slabs = static_cast<Index>(share.slabs.size());
  // A small slab alone cannot keep the link busy.
  parallelFor(slabs, isNew ? 1 : slabs,
    [&](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        const SlabRange& range = share.slabs[index].range();
        share.slabs[index].load(
          job.layouts[range.grid], worth.upload * static_cast<double>(range.groups()));
      }
    });
}

/// Surveys every isovalue, since the output's size must be known, but keeps only the last traces.
Surveys surveyShare(Share& share, const Job& job, const Plan& plan, const Worth& worth,
  std::vector<std::vector<Counts>>& counts)
{
  Surveys surveys;
  counts.resize(share.slabs.size());
  for (Index level = 0; level < job.levels(); ++level)
  {
    surveys.push_back(
      surveySlabs(share.slabs, job, job.parameters.isovalues[level], share.cases, worth.pass));
    for (std::size_t slab = 0; slab < share.slabs.size(); ++slab)
    {
      counts[slab].push_back(surveys[level][slab].total);
      if (job.levels() - level > plan.keptSurveys)
      {
        surveys[level][slab].trace = {};
      }
    }
  }
  return surveys;
}

Index emittedBytesOf(const PerPart<Counts>& counts, const Assembly& assembly)
{
  Index bytes = 0;
  for (std::size_t partition = 0; partition < counts.size(); ++partition)
  {
    for (std::size_t slab = 0; slab < counts[partition].size(); ++slab)
    {
      for (const Counts& part : counts[partition][slab])
      {
        bytes += emittedBytes(*assembly.placement(partition, slab, 0).surface, part);
      }
    }
  }
  return bytes;
}

void emitShare(const Share& share, const Job& job, const Worth& worth, Surveys& surveys,
  const Assembly& assembly, Emitter& emitter)
{
  // Backwards, so that the kept traces make room before the others are made again.
  for (Index level = job.levels() - 1; level >= 0; --level)
  {
    const double isovalue = job.parameters.isovalues[level];
    for (std::size_t index = 0; index < share.slabs.size(); ++index)
    {
      const Slab& slab = share.slabs[index];
      const Layout& layout = job.layouts[slab.range().grid];
      Survey survey = std::move(surveys[level][index]);
      if (!survey.trace.inside && survey.total.words > 0)
      {
        survey.trace = traceSlab(slab, layout, isovalue, share.cases, 0);
      }
      emitter.emit(slab, layout, survey, isovalue,
        assembly.placement(slab.partition().index(), index, level),
        worth.pass * static_cast<double>(slab.range().groups()));
    }
  }
}

} // namespace

std::vector<Surface> contourResident(Team& team, const Job& job, std::optional<Plan> plan)
{
  const Worth worth(team, job);
  std::optional<Phase> phase(std::in_place, team.progress(), "upload");
  if (plan)
  {
    keep(team, std::move(*plan));
  }
  auto& input = team.kept<KeptInput>();
  team.forEach([&](Partition& partition)
    { loadShare(input.shares[partition.index()], job, worth, plan.has_value()); });

  phase.emplace(team.progress(), "survey");
  std::vector<Surveys> surveys(team.size());
  PerPart<Counts> counts(team.size());
  team.forEach(
    [&](Partition& partition)
    {
      const int index = partition.index();
      surveys[index] = surveyShare(input.shares[index], job, input.plan, worth, counts[index]);
    });

  phase.emplace(team.progress(), "allocate");
  Assembly assembly(job, input.plan, counts, team.outputPages(), team.progress());

  phase.emplace(team.progress(), "emit");
  // The host's cores are idle while a GPU emits.
  std::future<void> filled = std::async(team.onHost() ? std::launch::deferred : std::launch::async,
    [&] { assembly.fillRegularArrays(); });
  const Index bytesPerDevice =
    emittedBytesOf(counts, assembly) / static_cast<Index>(team.devices().size());
  std::vector<std::optional<Emitter>> emitters(team.size());
  team.forEach(
    [&](Partition& partition)
    {
      const int index = partition.index();
      const Share& share = input.shares[index];
      emitShare(share, job, worth, surveys[index], assembly,
        emitters[index].emplace(partition, share.cases, input.plan, bytesPerDevice));
    });
  for (std::optional<Emitter>& emitter : emitters)
  {
    emitter->finish();
  }
  filled.get();
  return assembly.finish();
}

} // namespace halvix::contour
