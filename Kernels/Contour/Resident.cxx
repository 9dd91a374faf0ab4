#include "halvix/Contour/Drivers.h"
#include "halvix/Contour/Emitter.h"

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

void emitShare(Partition& partition, const Share& share, const Job& job, const Plan& plan,
  const Worth& worth, Surveys& surveys, const Assembly& assembly)
{
  const auto slabs = static_cast<Index>(share.slabs.size());
  Index expectedBytes = 0;
  for (Index level = 0; level < job.levels(); ++level)
  {
    for (Index slab = 0; slab < slabs; ++slab)
    {
      const Surface& surface = *assembly.placement(partition.index(), slab, level).surface;
      expectedBytes += emittedBytes(surface, surveys[level][slab].total);
    }
  }
  Emitter emitter(partition, share.cases, plan, expectedBytes);
  // Backwards, so that the kept traces make room before the others are made again.
  for (Index level = job.levels() - 1; level >= 0; --level)
  {
    const double isovalue = job.parameters.isovalues[level];
    for (Index index = 0; index < slabs; ++index)
    {
      const Slab& slab = share.slabs[index];
      const Layout& layout = job.layouts[slab.range().grid];
      Survey survey = std::move(surveys[level][index]);
      if (!survey.trace.inside && survey.total.words > 0)
      {
        survey.trace = traceSlab(slab, layout, isovalue, share.cases, 0);
      }
      emitter.emit(slab, layout, survey, isovalue,
        assembly.placement(partition.index(), index, level),
        worth.pass * static_cast<double>(slab.range().groups()));
    }
  }
  emitter.finish();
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
  KeptInput& input = team.kept<KeptInput>();
  team.forEach(
    [&](Partition& partition)
    {
      for (Slab& slab : input.shares[partition.index()].slabs)
      {
        slab.load(job.layouts[slab.range().grid],
          worth.upload * static_cast<double>(slab.range().groups()));
      }
    });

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
  team.forEach(
    [&](Partition& partition)
    {
      const int index = partition.index();
      emitShare(partition, input.shares[index], job, input.plan, worth, surveys[index], assembly);
    });
  filled.get();
  return assembly.finish();
}

} // namespace halvix::contour
