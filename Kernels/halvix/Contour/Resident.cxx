// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Steps.h"
#include "halvix/Primitives/Lists.h"

#include <future>

namespace halvix::contour
{
namespace
{

struct KeptInput
{
  Plan plan;

  /// One for each partition.
  std::vector<SlabSet> slabSets;
};

/// Surveys every isovalue, since the output's size must be known before it is allocated. Only the
/// last `plan.keptSurveys` surveys keep their classification in device memory.
std::vector<Survey> surveyLevels(SlabSet& slabSet, const Job& job, const Plan& plan)
{
  std::vector<Survey> surveys;
  Index leastBytes = 0;
  Index checkedBytes = 0;
  for (Index level = 0; level < job.levels(); ++level)
  {
    // Check as the total grows, so that an output too large for memory fails early.
    if (leastBytes > 2 * checkedBytes)
    {
      requirePooledMemory(leastBytes);
      checkedBytes = leastBytes;
    }
    surveys.push_back(surveySlabs(slabSet, job, job.parameters.isovalues[level]));
    for (const Slab& slab : slabSet.slabs())
    {
      const Counts counts = surveys.back().of(slab);
      leastBytes += 3 * bytesOf<float> * (counts.vertices + counts.primitives);
    }
    if (job.levels() - level > plan.keptSurveys)
    {
      surveys.back().classification = {};
    }
  }
  return surveys;
}

void emitLevels(const SlabSet& slabSet, const Job& job, std::vector<Survey> surveys,
  const Assembly& assembly, Emitter& emitter)
{
  // Go backwards, so that the kept classifications are freed before the others are recomputed.
  for (Index level = job.levels() - 1; level >= 0; --level, surveys.pop_back())
  {
    Survey& survey = surveys.back();
    if (!survey.classification.inside && !survey.isEmpty())
    {
      survey.classification = classifySlabs(slabSet, job, survey.isovalue, 0);
    }
    emitter.emit(survey, assembly.placements(slabSet.partition().index(), level));
  }
}

} // namespace

std::vector<Surface> contourResident(Team& team, const Job& job, std::optional<Plan> plan)
{
  team.beginPhase("upload");
  if (plan)
  {
    auto slabSets = tabulated(
      team.size(), [&](int index) { return SlabSet(team[index], plan->slabRanges[index]); });
    team.keep(std::make_shared<KeptInput>(KeptInput{ std::move(*plan), std::move(slabSets) }));
  }
  KeptInput& input = *team.kept<KeptInput>();
  const auto forEachSlabSet = [&](const auto& work)
  {
    team.forEach(
      [&](Partition& partition) { work(input.slabSets[partition.index()], partition.index()); });
  };
  forEachSlabSet([&](SlabSet& slabSet, int /*index*/) { slabSet.load(job); });

  team.beginPhase("survey");
  std::vector<std::vector<Survey>> surveys(team.size());
  PerSlabAndLevel<Counts> counts(team.size());
  forEachSlabSet(
    [&](SlabSet& slabSet, int index)
    {
      // Finding the ranges costs as much as one survey. It pays off for three or more isovalues,
      // and on a second run over the same input, after which more runs are likely.
      if (!plan || job.levels() > 2)
      {
        slabSet.findRanges();
      }
      surveys[index] = surveyLevels(slabSet, job, input.plan);
      counts[index] = mapped(surveys[index],
        [&](const Survey& survey)
        { return mapped(slabSet.slabs(), [&](const Slab& slab) { return survey.of(slab); }); });
    });

  team.beginPhase("allocate");
  Assembly assembly(team, job, input.plan, counts);

  team.beginPhase("emit");
  // The host's cores are idle while a GPU emits.
  const bool hostIsIdle = !team.onHost() && assembly.outputGpu() == noGpu;
  std::future<void> filled = std::async(
    hostIsIdle ? std::launch::async : std::launch::deferred, [&] { assembly.fillRegularArrays(); });
  const Index bytesPerDevice = assembly.bytesToEmit() / static_cast<Index>(team.devices().size());
  std::vector<std::optional<Emitter>> emitters(team.size());
  forEachSlabSet(
    [&](const SlabSet& slabSet, int index)
    {
      const bool writesInPlace = slabSet.partition().canAddress(assembly.outputGpu());
      emitLevels(slabSet, job, std::move(surveys[index]), assembly,
        emitters[index].emplace(slabSet, job, input.plan, writesInPlace ? 0 : bytesPerDevice));
    });
  for (std::optional<Emitter>& emitter : emitters)
  {
    emitter->finish();
  }
  filled.get();
  return assembly.finish();
}

} // namespace halvix::contour
