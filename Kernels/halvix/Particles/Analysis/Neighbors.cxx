// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/ParticleNeighbors.h"

#include "halvix/Core/Choices.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Particles/Analysis/NeighborKernels.h"
#include "halvix/Particles/Analysis/Sorted.h"
#include "halvix/Particles/Analysis/SortedKernels.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Spatial/Distances.h"

namespace halvix
{
namespace particles
{
namespace
{

constexpr int mostBins = 1'000'000;

/// Beyond this, even a GPU would take hours.
constexpr double mostPairs = 1e15;

/// How many neighbours a site would have if all were spread evenly.
template <class Real>
double evenNeighbors(const Sorted<Real>& sorted, double radius)
{
  auto neighbors = static_cast<double>(sorted.sites.siteCount());
  for (int axis = 0; axis < 3; ++axis)
  {
    const double period = sorted.cell.period[axis];
    neighbors *= period > 0 ? 2 * radius / period
                            : std::min(2 * radius / sideOf(sorted.sites.bounds(), axis), 1.0);
  }
  return isEmpty(sorted.sites.bounds()) ? 0 : neighbors;
}

/// The value of the particle with this rank in ascending order, digit by digit.
template <class Real>
double valueOfRank(const Sorted<Real>& sorted, const PerSubdomain<Real>& values, Index rank)
{
  using Kernel = CountDigits<Real>;
  const Subdomains& subdomains = sorted.subdomains();
  std::uint64_t prefix = 0;
  for (int shift = (8 * bytesOf<Real> - 2) / Kernel::bits * Kernel::bits; shift >= 0;
       shift -= Kernel::bits)
  {
    const auto counts = allReduceHistogram(subdomains, 1 << Kernel::bits,
      [&](int local)
      {
        return Task<Kernel>{ { subdomains[local].address(sorted.sites.tree(local).sites),
                               subdomains.address(values, local), prefix, shift },
          values[local].size() };
      });
    std::size_t digit = 0;
    for (; rank >= static_cast<Index>(counts[digit]); ++digit)
    {
      rank -= static_cast<Index>(counts[digit]);
    }
    prefix = prefix << Kernel::bits | digit;
  }
  return sizeof(Real) == 4 ? floatOf(static_cast<std::uint32_t>(prefix)) : doubleOf(prefix);
}

template <class Real>
double automaticRadius(const Sorted<Real>& sorted)
{
  if (sorted.count == 0)
  {
    return 1;
  }
  // On a lattice that is the distance of a shell, which the rounding of doubles must not split.
  const double radius = 2 * medianDistanceToNearest(sorted) * (sizeof(Real) == 8 ? 1 + 1e-10 : 1);
  return radius > 0 && radius < infinity ? radius : 1;
}

template <class Real>
void findDistribution(const Analysed<Real>& particles, NeighborResult& result)
{
  const ThickAxes axes = axesWithLength(particles.box);
  const int dimensions = std::max(countOf(axes), 1);
  const auto count = static_cast<double>(particles.sorted.count);
  const double step = result.radius / static_cast<double>(result.pairs.size());
  const double unitBall = std::array{ 2.0, M_PI, 4 * M_PI / 3 }[dimensions - 1];
  double stepsInBox = countOf(axes) > 0 ? 1 : 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    stepsInBox *= axes[axis] ? sideOf(particles.box, axis) / step : 1;
  }
  for (std::size_t bin = 0; bin < result.pairs.size(); ++bin)
  {
    const auto inner = static_cast<double>(bin);
    const double shell = unitBall * (std::pow(inner + 1, dimensions) - std::pow(inner, dimensions));
    result.centers.push_back((inner + 0.5) * step);
    result.distribution.push_back(
      count > 0 ? static_cast<double>(result.pairs[bin]) / count / count * stepsInBox / shell : 0);
  }
}

template <class Real>
NeighborResult findNeighbors(
  Team& team, const Analysed<Real>& particles, const NeighborParameters& parameters)
{
  const Sorted<Real>& sorted = particles.sorted;
  const Subdomains& subdomains = sorted.subdomains();
  NeighborResult result;
  result.warnings = particles.warnings;
  result.radius = parameters.radius > 0 ? parameters.radius : automaticRadius(sorted);
  const double factor = splineNormalisation(countOf(sorted.thick), result.radius);
  const bool inDouble = sizeof(Real) == 8 || !(factor > 1e-32 && factor < 1e28);
  team.beginPhase("sums");
  NeighborSums sums = sumNeighbors(sorted, result.radius, factor, realType(inDouble),
    parameters.bins, parameters.nearest > 0 ? 0.3 : 0.6);
  result.pairs = std::move(sums.pairs);
  findDistribution(particles, result);
  if (parameters.bins > 0 && particles.warningOfVolume)
  {
    result.warnings.push_back("G depends on the particles' volume. " + *particles.warningOfVolume);
  }

  team.beginPhase("download");
  deliver(subdomains, sorted.atParticles(std::move(sums.counts), Index{}), result.counts);
  withReal(realType(inDouble),
    [&](auto zero)
    {
      using T = decltype(zero);
      deliver(subdomains,
        sorted.atParticles(
          mapped(sums.densities, [](auto& own) { return std::move(own).template as<T>(); }),
          T(NAN)),
        result.densities);
    });
  if (parameters.nearest > 0)
  {
    team.beginPhase("nearest");
    deliver(subdomains,
      sorted.atParticles(spatial::distancesToNearest(
                           sorted.sites, sorted.cell.periods(), parameters.nearest, true, 0.3),
        Real(NAN)),
      result.distances);
    if (sorted.count > 0 && sorted.count <= parameters.nearest && !sorted.cell.periods().any())
    {
      result.warnings.push_back(text("Nearest is ", parameters.nearest, ", and each particle has ",
        sorted.count - 1, " others, so NeighborDistance is infinite. Make Nearest smaller."));
    }
  }
  return result;
}

/// The rates are those of docs/performance.md, rounded.
Workload workloadOfNeighbors(Index particles, const NeighborParameters& parameters)
{
  const auto count = static_cast<double>(particles);
  const double work = count * (1 + parameters.nearest / 20.0 + (parameters.radius > 0 ? 0 : 0.5));
  return { { work * 1.5e-6 / hostThreads(), 1.5e-3 + work * 2e-9, count * 0.3e-9 },
    std::max<Index>(1, particles), 10e-3 + count * 1e-9, 80 * count };
}

} // namespace

template <class Real>
double medianDistanceToNearest(const Sorted<Real>& sorted)
{
  sorted.subdomains().team().beginPhase("radius");
  const PerSubdomain<Real> distances =
    spatial::distancesToNearest(sorted.sites, sorted.cell.periods(), 1, false, 0);
  return (valueOfRank(sorted, distances, (sorted.count - 1) / 2) +
           valueOfRank(sorted, distances, sorted.count / 2)) /
    2;
}

template double medianDistanceToNearest(const Sorted<float>&);
template double medianDistanceToNearest(const Sorted<double>&);

template <class Real>
NeighborSums sumNeighbors(const Sorted<Real>& sorted, double radius, double factor, ScalarType type,
  int bins, double progress)
{
  const Subdomains& subdomains = sorted.subdomains();
  const spatial::Balls<Real> balls = sorted.ballsOf("Radius", radius);
  const double neighbors = evenNeighbors(sorted, radius);
  if (const double pairs = neighbors * static_cast<double>(sorted.sites.siteCount());
      pairs > mostPairs)
  {
    throw BadInput(text("Radius is ", radius, ", which makes about ", pairs,
      " pairs, and the most is ", mostPairs, ". Make it smaller."));
  }
  const auto ghosts = spatial::ghostSitesWithin(sorted.sites, balls.space.periods, radius);
  NeighborSums sums{ PerSubdomain<Index>(subdomains.size()),
    PerSubdomain<std::byte>(subdomains.size()), std::vector<Index>(bins) };
  PerSubdomain<Index> pairs(subdomains.size());
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const spatial::TreeView<Real> own = sorted.sites.tree(local).viewOn(partition);
      sums.counts[local] = partition.allocate<Index>(own.count);
      sums.densities[local] = partition.allocate<std::byte>(own.count * sizeOf(type));
      pairs[local] = partition.allocateZeros<Index>(bins);
      launchInRounds(partition, own.count,
        SumNeighbors<Real>{ { own, ghosts[local].tree.viewOn(partition) }, balls,
          partition.address(sums.counts[local]), factor, partition.address(sums.densities[local]),
          type == ScalarType::Float64, bins, partition.address(pairs[local]), neighbors },
        neighbors, progress / subdomains.size());
    });
  for (int local = 0; local < subdomains.size() && bins > 0; ++local)
  {
    const std::vector<Index> own = subdomains[local].read(pairs[local]);
    std::transform(own.begin(), own.end(), sums.pairs.begin(), sums.pairs.begin(), std::plus());
  }
  if (bins > 0)
  {
    sums.pairs = subdomains.ranks().allReduce(sums.pairs, std::plus());
    sums.pairs[0] -= sorted.count;
  }
  return sums;
}

template NeighborSums sumNeighbors(const Sorted<float>&, double, double, ScalarType, int, double);
template NeighborSums sumNeighbors(const Sorted<double>&, double, double, ScalarType, int, double);

} // namespace particles

NeighborResult ParticleNeighbors::run(const Execution& execution, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const NeighborParameters& parameters)
{
  using namespace particles;
  validate(layout, sources);
  validate(parameters.domain, layout);
  validateWidth("Radius", parameters.radius);
  for (const auto& [name, value, most] :
    { std::tuple("Nearest", parameters.nearest, spatial::mostNeighbors),
      { "Bins", parameters.bins, mostBins } })
  {
    require(value >= 0 && value <= most, name, value, text("1 to ", most, ", or 0 for none"));
  }
  const auto [bare, positions] = withOnly(std::nullopt, layout, sources);
  NeighborResult result;
  const Report report = executor().run(execution,
    withInputs(workloadOfNeighbors(countOf(sources), parameters), positions),
    [&, &bare = bare, &positions = positions](Team& team)
    {
      result = withReal(layout.positionType,
        [&](auto zero)
        {
          return findNeighbors(team,
            *analysed<decltype(zero)>(team, bare, positions, parameters.domain, parameters.radius),
            parameters);
        });
    });
  result.report = report;
  return result;
}

} // namespace halvix
