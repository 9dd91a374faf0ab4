// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/ParticleClusters.h"

#include "halvix/Core/Choices.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Particles/Analysis/ClusterKernels.h"
#include "halvix/Particles/Analysis/ClusterTable.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/Sequence.h"
#include "halvix/Runtime/Executor.h"

namespace halvix
{
namespace particles
{
namespace
{

/// Each site's run, and the number of runs.
template <class Real>
Buffer<Local> runsOf(Partition& partition, const spatial::SiteTree<Real>& tree,
  const spatial::Balls<Real>& balls, Index& count)
{
  Buffer<Local> runs = partition.allocate<Local>(tree.sites.size());
  launch(partition, runs.size(),
    MarkRunEnds<Real>{ tree.viewOn(partition), balls, partition.address(runs) });
  exclusiveSum(partition, runs);
  count = runs ? partition.readLast(runs) + 1 : 0;
  return runs;
}

/// The components of the runs. `labels` gets those of the own sites.
template <class Real>
Components linkSites(const Sorted<Real>& sorted, const spatial::Balls<Real>& balls,
  std::optional<HaloPlan>& halo, PerSubdomain<Local>& labels)
{
  const Subdomains& subdomains = sorted.subdomains();
  std::vector<Index> ownRuns(subdomains.size());
  labels = tabulated(subdomains.size(),
    [&](int local)
    { return runsOf(subdomains[local], sorted.sites.tree(local), balls, ownRuns[local]); });
  const auto ghosts =
    spatial::ghostSitesWithin(sorted.sites, balls.space.periods, balls.radius, labels);
  std::vector<Index> sizes(subdomains.size());
  const PerSubdomain<Local> ghostRuns = tabulated(subdomains.size(),
    [&](int local) { return runsOf(subdomains[local], ghosts[local].tree, balls, sizes[local]); });
  std::transform(sizes.begin(), sizes.end(), ownRuns.begin(), sizes.begin(), std::plus());
  halo.emplace(spatial::planHalo(subdomains, ghosts,
    [&](int local)
    {
      const std::vector<Local> runs = subdomains[local].read(ghostRuns[local]);
      return mapped(runs, [&](Local run) { return static_cast<Local>(ownRuns[local] + run); });
    }));
  Components components(*halo, sizes,
    [&](int local, const UnionFind& sets)
    {
      Partition& partition = subdomains[local];
      launch(partition, sizes[local], Sequence{ 0, 1, sets.parents, scalarTypeOf<Local>() });
      const spatial::SearchTrees<Real> trees{ sorted.sites.tree(local).viewOn(partition),
        ghosts[local].tree.viewOn(partition) };
      const LinkRuns<Real> kernel{ trees, balls, subdomains.address(labels, local),
        subdomains.address(ghostRuns, local), static_cast<Local>(ownRuns[local]), sets };
      // The subdomains link side by side, since a GPU is quick enough for an abort to wait.
      partition.onHost()
        ? launchInRounds(partition, trees.own.count, kernel, 0, 0.4 / subdomains.size())
        : launch(partition, trees.own.count, kernel);
    });
  for (int local = 0; local < subdomains.size(); ++local)
  {
    launch(subdomains[local], labels[local].size(),
      Gather<Local, Local>{ components.labelsOn(local), subdomains.address(labels, local),
        subdomains.address(labels, local) });
  }
  components.dropLabels();
  return components;
}

template <class Real>
double automaticLength(const Analysed<Real>& particles)
{
  const int axes = countOf(axesWithLength(particles.box));
  return axes == 0 || particles.sorted.count == 0
    ? 1
    : particles.meanSide() * std::pow(static_cast<double>(particles.sorted.count), -1.0 / axes) / 5;
}

template <class Real>
ClusterResult findClusters(
  Team& team, const Analysed<Real>& particles, const ClusterParameters& parameters)
{
  const Sorted<Real>& sorted = particles.sorted;
  const Subdomains& subdomains = sorted.subdomains();
  ClusterResult result;
  result.warnings = particles.warnings;
  result.linkingLength =
    parameters.linkingLength > 0 ? parameters.linkingLength : automaticLength(particles);
  if (parameters.linkingLength == 0 && particles.warningOfVolume)
  {
    result.warnings.push_back(
      "A LinkingLength of 0 depends on the particles' volume. " + *particles.warningOfVolume);
  }

  team.beginPhase("link");
  std::optional<HaloPlan> halo;
  PerSubdomain<Local> labels;
  const Components components =
    linkSites(sorted, sorted.ballsOf("LinkingLength", result.linkingLength), halo, labels);
  Index clusters = components.partCount();
  for (Index part = 0; subdomains.total() > 1 && part < components.partCount(); ++part)
  {
    clusters -= components.isFirst(part) ? 0 : 1;
  }
  if (parameters.linkingLength == 0 && team.ranks().sum(clusters) == sorted.count &&
    sorted.count > 1)
  {
    result.warnings.push_back(
      text("LinkingLength is 0, which means a fifth of the mean spacing, or ", result.linkingLength,
        ", and no two particles are so close. For a liquid or a solid, set it to about ",
        6 * result.linkingLength, "."));
  }
  const PerSubdomain<IdAndSize> byLabel =
    tabulateClusters(particles, components, labels, parameters.minimumSize, result);

  team.beginPhase("download");
  const std::vector<Index> sites = mapped(labels, &Buffer<Local>::size);
  PerSubdomain<Index> ids = subdomains.allocate<Index>(sites);
  PerSubdomain<Index> sizes = subdomains.allocate<Index>(sites);
  for (int local = 0; local < subdomains.size(); ++local)
  {
    launch(subdomains[local], sites[local],
      NameSites{ subdomains.address(labels, local), subdomains.address(byLabel, local),
        subdomains.address(ids, local), subdomains.address(sizes, local) });
  }
  deliver(subdomains, sorted.atParticles(std::move(ids), Index{ -1 }), result.ids);
  deliver(subdomains, sorted.atParticles(std::move(sizes), Index{}), result.sizes);
  return result;
}

/// The rates are those of docs/performance.md, rounded. Partitions merge their tables on the host.
Workload workloadOfClusters(Index particles)
{
  const auto count = static_cast<double>(particles);
  return { { count * 1.2e-6 / hostThreads(), 2e-3 + count * 1.5e-9, count * 0.3e-9 },
    std::max<Index>(1, particles), 10e-3 + count * 30e-9, 100 * count };
}

} // namespace
} // namespace particles

ClusterResult ParticleClusters::run(const Execution& execution, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const ClusterParameters& parameters)
{
  using namespace particles;
  validate(layout, sources);
  validate(parameters.domain, layout);
  validateWidth("LinkingLength", parameters.linkingLength);
  require(parameters.minimumSize >= 1, "MinimumSize", parameters.minimumSize, "at least 1");
  if (parameters.mass)
  {
    requireScalar(layout, *parameters.mass);
  }
  const auto [weighed, given] = withOnly(parameters.mass, layout, sources);
  ClusterResult result;
  const Report report =
    executor().run(execution, withInputs(workloadOfClusters(countOf(sources)), given),
      [&, &weighed = weighed, &given = given](Team& team)
      {
        result = withReal(layout.positionType,
          [&](auto zero)
          {
            return findClusters(team,
              *analysed<decltype(zero)>(
                team, weighed, given, parameters.domain, parameters.linkingLength),
              parameters);
          });
      });
  result.report = report;
  return result;
}

} // namespace halvix
