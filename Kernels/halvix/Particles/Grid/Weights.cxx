// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Grid/Steps.h"

#include "halvix/Particles/Grid/WeightKernels.h"

namespace halvix::particles
{
namespace
{

template <class Real>
PerSubdomain<double> numberDensitiesOf(
  const Wrapped& wrapped, const Lattice& lattice, double radius)
{
  const Sorted<Real> sorted(
    wrapped.cloud, wrapped.space, lattice.thickAxes(), wrapped.stats.finite);
  NeighborSums sums = sumNeighbors(
    sorted, radius, splineNormalisation(countOf(sorted.thick), radius), ScalarType::Float64, 0, 0);
  sums.counts.clear();
  return sorted.atParticles(
    mapped(sums.densities, [](auto& own) { return std::move(own).template as<double>(); }), 1.0);
}

/// Gives each class of radii its own cell list. A class joins the next larger where that costs less
/// than a list of its own, or where there are too many.
void chooseLists(const Cloud& cloud, const Column& radii, double largest, Lattice& lattice)
{
  const auto counts = allReduceHistogram(cloud.subdomains(), CountRadii::classes,
    [&](int local)
    {
      return Task<CountRadii>{ { reinterpret_cast<const double*>(cloud.address(radii, local)),
                                 largest },
        cloud.items()[local] };
    });
  std::vector<std::pair<double, Index>> lists;
  for (int number = 0; number < CountRadii::classes; ++number)
  {
    if (counts[number] > 0)
    {
      lists.emplace_back(CountRadii{ nullptr, largest }.largestOf(number), counts[number]);
    }
  }
  // The particles that one sample tests.
  const auto testsOf = [&](double radius, Index particles)
  {
    auto tests = static_cast<double>(particles);
    for (int axis = 0; axis < 3; ++axis)
    {
      const double side = lattice.spacing[axis] * static_cast<double>(lattice.whole.size[axis]);
      tests *= lattice.perRadius[axis] > 0 ? 3 * radius / side : 1;
    }
    return tests;
  };
  constexpr double testsOfAList = 20;
  while (lists.size() > 1)
  {
    const std::vector<double> costs = tabulated(lists.size() - 1,
      [&](std::size_t at)
      {
        return testsOf(lists[at].first, lists[at + 1].second) -
          testsOf(lists[at + 1].first, lists[at + 1].second);
      });
    const auto cheapest = std::min_element(costs.begin(), costs.end()) - costs.begin();
    if (costs[cheapest] > testsOfAList && lists.size() <= Lattice::mostLists)
    {
      break;
    }
    lists[cheapest].second += lists[cheapest + 1].second;
    lists.erase(lists.begin() + cheapest + 1);
  }
  lattice.listCount = 0;
  lattice.neighbours = 0;
  for (const auto& [radius, particles] : lists)
  {
    lattice.addList(radius, particles);
    lattice.neighbours += testsOf(radius, particles) / 3;
  }
}

template <class Real>
GridParameters weighIn(
  Wrapped& wrapped, Lattice& lattice, GridParameters parameters, double commonRadius)
{
  Cloud& cloud = wrapped.cloud;
  const Subdomains& subdomains = cloud.subdomains();
  const PerSubdomain<double> densities = parameters.weighting == GridParameters::Weighting::Volume
    ? numberDensitiesOf<Real>(wrapped, lattice, commonRadius)
    : PerSubdomain<double>();
  double cellVolume = parameters.conserveMass ? 1 : 0;
  double narrowest = infinity;
  for (int axis = 0; axis < 3; ++axis)
  {
    cellVolume *= lattice.perRadius[axis] > 0 ? lattice.spacing[axis] : 1;
    narrowest =
      lattice.perRadius[axis] > 0 ? std::min(narrowest, lattice.spacing[axis] / 2) : narrowest;
  }
  if (parameters.conserveMass && lattice.radius < narrowest)
  {
    lattice.setRadius(narrowest);
  }
  const bool hasRadii = parameters.radii || parameters.conserveMass;
  Column weights = cloud.allocate({ ScalarType::Float64, 1 }, cloud.slots());
  Column radii = cloud.allocate(
    { ScalarType::Float64, 1 }, hasRadii ? cloud.slots() : std::vector<Index>(subdomains.size()));
  const std::array<double, 3>& period = wrapped.space.period;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    Summand masses = massesOf(cloud, local, parameters, wrapped.surveys);
    masses.scale = 1;
    launch(subdomains[local], cloud.items()[local],
      Weigh<Real>{ cloud.positions<Real>(local), lattice, masses,
        subdomains.address(densities, local),
        parameters.radii ? cloud.component(cloud.columns[columnOf(*parameters.radii)], local, 0)
                         : Component{},
        commonRadius, cellVolume, narrowest, { period[0] > 0, period[1] > 0, period[2] > 0 },
        reinterpret_cast<double*>(cloud.address(weights, local)),
        reinterpret_cast<double*>(cloud.address(radii, local)) });
  }
  const auto addProperty = [&](Column column)
  {
    wrapped.surveys.push_back(
      cloud.reduce<ValueSurvey>(cloud.columns.emplace_back(std::move(column))));
    return static_cast<int>(wrapped.surveys.size()) - 1;
  };
  parameters.mass = addProperty(std::move(weights));
  if (hasRadii)
  {
    parameters.radii = addProperty(std::move(radii));
    chooseLists(cloud, cloud.columns.back(), wrapped.surveys.back()[0].largest, lattice);
  }
  return parameters;
}

} // namespace

GridParameters weigh(
  Wrapped& wrapped, Lattice& lattice, GridParameters parameters, double commonRadius)
{
  return withReal(wrapped.cloud.positionType(),
    [&](auto zero) { return weighIn<decltype(zero)>(wrapped, lattice, parameters, commonRadius); });
}

} // namespace halvix::particles
