// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/ParticleGhosts.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Particles/Steps.h"
#include "halvix/Runtime/Executor.h"

namespace halvix
{
namespace
{

using namespace particles;

/// The particles after migration, which stay on the devices between runs.
struct Distributed
{
  ParticleDistribution distribution;
  Cloud cloud;
  Decomposition decomposition;
  ParticleLosses losses;
  std::optional<std::string> warning;
};

bool areSame(const ParticleDistribution& one, const ParticleDistribution& other)
{
  const auto fields = [](const ParticleDistribution& of)
  { return std::tie(of.domain, of.decomposition, of.blocksPerProcess, of.boxes, of.outside); };
  return fields(one) == fields(other);
}

/// The rates are those of docs/performance.md, rounded.
Workload workloadOf(const ParticleLayout& layout, const std::vector<ParticleSource>& sources,
  const ParticleDistribution& distribution)
{
  const auto count = static_cast<double>(countOf(sources));
  const double bytes = count * static_cast<double>(bytesOfAll(columnsOf(layout)));
  const auto threads = static_cast<double>(hostThreads());
  const double onCpu = (count * 280e-9 + bytes * 1e-9) / threads + bytes / 20e9;
  return { { onCpu, 1.5e-3 + bytes / 35e9, bytes / 45e9 }, distribution.blocksPerProcess, 0,
    2.5 * bytes };
}

std::unique_ptr<Distributed> distribute(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const ParticleDistribution& distribution)
{
  Progress& progress = team.progress();
  team.beginPhase("upload");
  Cloud cloud =
    upload(Blocks(team, distribution.blocksPerProcess), layout, distribution.domain, sources, 0.3);
  team.beginPhase("decompose");
  const std::optional<std::string> warning =
    warningOfPeriodicBox(cloud, cellOf(distribution.domain, layout.dimensions));
  Decomposition decomposition = decompose(cloud, distribution);
  progress.advance(0.1);
  team.beginPhase("migrate");
  const ParticleLosses losses = migrate(cloud, decomposition, distribution.outside);
  progress.advance(0.2);
  return std::make_unique<Distributed>(
    Distributed{ distribution, std::move(cloud), std::move(decomposition), losses, warning });
}

void drive(Team& team, const ParticleLayout& layout, const std::vector<ParticleSource>& sources,
  const GhostParameters& parameters, GhostResult& result)
{
  const auto particles = team.reuseOrBuild<Distributed>([&](const Distributed& old)
    { return areSame(old.distribution, parameters.distribution) && old.cloud.holds(layout); },
    [&] { return distribute(team, layout, sources, parameters.distribution); });
  // The ghosts change the cloud.
  team.forgetAll();
  Cloud& cloud = particles->cloud;

  team.beginPhase("ghosts");
  GhostPlan plan(cloud, particles->decomposition, parameters.width,
    chosenColumns(layout, true, parameters.properties));
  plan.wait();
  team.progress().advance(0.1);
  team.beginPhase("download");
  result.blocks = download(cloud, &particles->decomposition, &plan);
  result.losses = particles->losses;
  result.warnings.assign(particles->warning ? 1 : 0, particles->warning.value_or(""));
  team.keep(particles);
}

} // namespace

GhostResult ParticleGhosts::run(const Execution& execution, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const GhostParameters& parameters)
{
  validate(layout, sources);
  validate(parameters.distribution, layout);
  validateWidth("GhostWidth", parameters.width);
  GhostResult result;
  result.report = executor().run(execution,
    withInputs(workloadOf(layout, sources, parameters.distribution), sources),
    [&](Team& team) { drive(team, layout, sources, parameters, result); });
  return result;
}

} // namespace halvix
