// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Multigrid/Hierarchy.h"

#include "halvix/Relaxation/Multigrid/Inverse.h"

namespace halvix::relaxation
{
namespace
{

// Inverting takes a few milliseconds.
constexpr Index mostSolvedDirectly = 400;

// With fewer unknowns, the exchanges take longer than solving all of a level in one place.
constexpr Index mostGathered = 50'000;

// To a level in one cycle. More would save an iteration at best, and small levels cost a launch's
// time whatever their size.
constexpr double mostVisits = 8;

template <class Matrix>
using OperatorOf = std::decay_t<Matrix>;

} // namespace

Hierarchy::Hierarchy(Network image, int dimensions, bool isSplit)
{
  levels_.emplace_back(std::move(image));
  for (double work = 0, visits = 1;;)
  {
    Level& level = levels_.back();
    Network& network = level.network;
    const bool isImage = levels_.size() == 1;
    const bool hasStalled =
      levels_.size() > 2 && 3 * network.unknowns > 2 * levels_[levels_.size() - 2].network.unknowns;
    if (!isImage && isSplit && (network.unknowns <= mostGathered || hasStalled))
    {
      Gathered gathered = gather(network);
      level.collect.emplace(std::move(gathered.collect));
      level.distribute.emplace(std::move(gathered.distribute));
      levels_.emplace_back(std::move(gathered.whole));
      isSplit = false;
    }
    else if (!isImage && network.unknowns <= mostSolvedDirectly)
    {
      for (int subdomain = 0; subdomain < network.subdomains.size(); ++subdomain)
      {
        level.inverse.push_back(invert(network.subdomains[subdomain], network.graphs[subdomain]));
      }
      break;
    }
    else
    {
      Coarsened coarsened = coarsen(network, dimensions, mostSolvedDirectly);
      level.aggregation = std::move(coarsened.aggregation);
      level.inverseDiagonal = std::move(coarsened.inverseDiagonal);
      // A second step doubles the visits to all levels below. No level may cost more than the
      // first coarse one, however slowly they shrink.
      const auto unknowns = static_cast<double>(network.unknowns);
      work = work == 0 ? 2 * unknowns : work;
      level.steps = !isImage && 2 * visits * unknowns <= work && visits < mostVisits ? 2 : 1;
      visits *= level.steps;
      levels_.emplace_back(std::move(coarsened.coarse));
    }
    network.codes.clear();
    network.bulks.clear();
  }
  for (Level& level : levels_)
  {
    level.allocateVectors();
  }
}

void Hierarchy::Level::allocateVectors()
{
  residuals = network.allocate<double>();
  solution = network.allocateZeros<double>();
  if (steps > 0)
  {
    // Fixed and outside samples stay 0.
    scratch = network.allocateZeros<double>();
    correction = network.allocateZeros<double>();
    products.emplace(network.subdomains);
  }
}

Residuals Hierarchy::Level::residualsOn(int subdomain) const
{
  const Subdomains& subdomains = network.subdomains;
  return { subdomains.address(inverseDiagonal, subdomain), subdomains.address(residuals, subdomain),
    subdomains.address(scratch, subdomain) };
}

void Hierarchy::Level::smooth(
  double weight, const PerSubdomain<double>& from, const PerSubdomain<double>& to) const
{
  const Subdomains& subdomains = network.subdomains;
  network.forEach(
    [&](int subdomain, const auto& matrix)
    {
      launch(subdomains[subdomain], network.sizes[subdomain],
        Smooth<OperatorOf<decltype(matrix)>>{ matrix, residualsOn(subdomain), weight,
          subdomains.address(from, subdomain), subdomains.address(to, subdomain) });
    });
  network.halo->exchange(to);
}

void Hierarchy::Level::findProducts(bool isFirst)
{
  const Subdomains& subdomains = network.subdomains;
  network.forEach(
    [&](int subdomain, const auto& matrix)
    {
      products->reduce(subdomain, network.sizes[subdomain],
        FindProducts<OperatorOf<decltype(matrix)>>{ matrix,
          subdomains.address(residuals, subdomain), subdomains.address(correction, subdomain),
          isFirst ? nullptr : subdomains.address(solution, subdomain) });
    });
}

void Hierarchy::Level::takeStep(bool isFirst, const PerSubdomain<double>& sum, double scale) const
{
  const Subdomains& subdomains = network.subdomains;
  network.forEach(
    [&](int subdomain, const auto& matrix)
    {
      launch(subdomains[subdomain], network.sizes[subdomain],
        TakeStep<OperatorOf<decltype(matrix)>>{ matrix, products->address(subdomain),
          subdomains.address(correction, subdomain), isFirst,
          subdomains.address(solution, subdomain), subdomains.address(sum, subdomain), scale });
    });
}

double Hierarchy::step(const PerSubdomain<double>& solution, double scale, bool isFirst)
{
  Level& image = levels_.front();
  cycle(0);
  image.findProducts(isFirst);
  const Products products = image.products->read();
  image.products->give(products);
  image.takeStep(isFirst, solution, scale);
  return products.largestCorrection;
}

/// From a level's residuals to its correction.
void Hierarchy::cycle(std::size_t depth) // NOLINT(misc-no-recursion)
{
  const Level& level = levels_[depth];
  const Level& coarse = levels_[depth + 1];
  const Network& network = level.network;
  const Subdomains& subdomains = network.subdomains;

  network.halo->exchange(level.scratch);
  level.smooth(heavySweep, level.scratch, level.correction);
  network.forEach(
    [&](int subdomain, const auto& matrix)
    {
      double* const left = subdomains.address(level.scratch, subdomain);
      launch(subdomains[subdomain], network.sizes[subdomain],
        Deduct<OperatorOf<decltype(matrix)>>{ matrix,
          subdomains.address(level.residuals, subdomain),
          subdomains.address(level.correction, subdomain), { nullptr, left, nullptr } });
      launch(subdomains[subdomain], level.aggregation.firstMembers[subdomain].size(),
        Restrict{ level.aggregation.membersOn(subdomains, subdomain), left,
          coarse.residualsOn(subdomain) });
    });
  solve(depth + 1);
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], network.sizes[subdomain],
      Prolong{ subdomains.address(level.aggregation.aggregates, subdomain),
        subdomains.address(coarse.solution, subdomain),
        subdomains.address(level.correction, subdomain) });
  }
  level.smooth(heavySweep, level.correction, level.scratch);
  level.smooth(lightSweep, level.scratch, level.correction);
}

/// From a coarse level's residuals to its solution.
void Hierarchy::solve(std::size_t depth) // NOLINT(misc-no-recursion)
{
  Level& level = levels_[depth];
  const Network& network = level.network;
  const Subdomains& subdomains = network.subdomains;
  if (level.collect && level.distribute)
  {
    const Level& whole = levels_[depth + 1];
    level.collect->start(level.residuals);
    level.collect->finish(whole.residuals);
    for (int subdomain = 0; subdomain < whole.network.subdomains.size(); ++subdomain)
    {
      launch(subdomains[subdomain], network.unknowns, BeginSweeps{ whole.residualsOn(subdomain) });
    }
    solve(depth + 1);
    level.distribute->start(whole.solution);
    level.distribute->finish(level.solution);
  }
  for (int subdomain = 0; subdomain < static_cast<int>(level.inverse.size()); ++subdomain)
  {
    launch(subdomains[subdomain], network.unknowns,
      ApplyInverse{ network.unknowns, subdomains.address(level.inverse, subdomain),
        subdomains.address(level.residuals, subdomain),
        subdomains.address(level.solution, subdomain) });
  }
  for (int step = 0; step < level.steps; ++step)
  {
    if (step > 0)
    {
      network.forEach(
        [&](int subdomain, const auto& matrix)
        {
          launch(subdomains[subdomain], network.sizes[subdomain],
            Deduct<OperatorOf<decltype(matrix)>>{ matrix,
              subdomains.address(level.residuals, subdomain),
              subdomains.address(level.solution, subdomain), level.residualsOn(subdomain) });
        });
    }
    cycle(depth);
    level.findProducts(step == 0);
    level.products->spread();
    level.takeStep(step == 0, {}, 0);
  }
}

} // namespace halvix::relaxation
