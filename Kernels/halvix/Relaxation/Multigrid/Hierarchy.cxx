// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Multigrid/Hierarchy.h"

#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

namespace halvix::relaxation
{
namespace
{

// Inverting a matrix of this size takes a few milliseconds.
constexpr Index mostSolvedDirectly = 400;

/// With fewer unknowns, the exchanges take longer than solving all of a level in one place. A GPU
/// needs some 35,000 unknowns to outlast a launch.
Index mostGatheredOn(const Subdomains& subdomains)
{
  const bool onOwnGpus = subdomains.ranks().alone() && !subdomains.team().onHost();
  return std::clamp<Index>(onOwnGpus ? 35'000 * Index{ subdomains.size() } : 0, 50'000, 280'000);
}

// The most visits to a level in one cycle. More would save one iteration at best, and a visit to
// even the smallest level costs the latency of its launches.
constexpr double mostVisits = 8;

template <class Matrix>
using OperatorOf = std::decay_t<Matrix>;

} // namespace

Hierarchy::Hierarchy(LevelMatrix image, int dimensions, bool isSplit)
{
  levels_.emplace_back(std::move(image));
  for (double work = 0, visits = 1;;)
  {
    Level& level = levels_.back();
    LevelMatrix& matrix = level.matrix;
    const bool isImage = levels_.size() == 1;
    const bool hasStalled =
      levels_.size() > 2 && 3 * matrix.unknowns > 2 * levels_[levels_.size() - 2].matrix.unknowns;
    if (!isImage && isSplit && (matrix.unknowns <= mostGatheredOn(matrix.subdomains) || hasStalled))
    {
      Gathered gathered = gather(matrix);
      level.collect.emplace(std::move(gathered.collect));
      level.distribute.emplace(std::move(gathered.distribute));
      levels_.emplace_back(std::move(gathered.whole));
      isSplit = false;
    }
    else if (!isImage && matrix.unknowns <= mostSolvedDirectly)
    {
      for (int subdomain = 0; subdomain < matrix.subdomains.size(); ++subdomain)
      {
        level.inverse.push_back(invert(matrix.subdomains[subdomain], matrix.graphs[subdomain]));
      }
      break;
    }
    else
    {
      Coarsened coarsened = coarsen(matrix, dimensions, mostSolvedDirectly);
      level.aggregation = std::move(coarsened.aggregation);
      level.inverseDiagonal = std::move(coarsened.inverseDiagonal);
      // A second step doubles the visits to all coarser levels. No level may cost more than the
      // first coarse one, however slowly the levels shrink.
      const auto unknowns = static_cast<double>(matrix.unknowns);
      work = work == 0 ? 2 * unknowns : work;
      level.steps = !isImage && 2 * visits * unknowns <= work && visits < mostVisits ? 2 : 1;
      visits *= level.steps;
      levels_.emplace_back(std::move(coarsened.coarse));
    }
    matrix.codes.clear();
    matrix.diagonalSums.clear();
  }
  for (Level& level : levels_)
  {
    level.allocateVectors();
  }
}

void Hierarchy::Level::allocateVectors()
{
  residuals = matrix.allocate<double>();
  solution = matrix.allocateZeros<double>();
  if (steps > 0)
  {
    // Fixed and outside samples stay 0.
    scratch = matrix.allocateZeros<double>();
    correction = matrix.allocateZeros<double>();
    products.emplace(matrix.subdomains);
  }
}

Residuals Hierarchy::Level::residualsOn(int subdomain) const
{
  const Subdomains& subdomains = matrix.subdomains;
  return { subdomains.address(inverseDiagonal, subdomain), subdomains.address(residuals, subdomain),
    subdomains.address(scratch, subdomain) };
}

void Hierarchy::Level::smooth(
  double weight, const PerSubdomain<double>& from, const PerSubdomain<double>& to) const
{
  const Subdomains& subdomains = matrix.subdomains;
  matrix.forEach(
    [&](int subdomain, const auto& rows)
    {
      launch(subdomains[subdomain], matrix.sizes[subdomain],
        Smooth<OperatorOf<decltype(rows)>>{ rows, residualsOn(subdomain), weight,
          subdomains.address(from, subdomain), subdomains.address(to, subdomain) });
    });
  matrix.halo->exchange(to);
}

void Hierarchy::Level::findProducts(bool isFirst)
{
  const Subdomains& subdomains = matrix.subdomains;
  matrix.forEach(
    [&](int subdomain, const auto& rows)
    {
      products->reduce(subdomain, matrix.sizes[subdomain],
        FindProducts<OperatorOf<decltype(rows)>>{ rows, subdomains.address(residuals, subdomain),
          subdomains.address(correction, subdomain),
          isFirst ? nullptr : subdomains.address(solution, subdomain) });
    });
  products->share();
}

void Hierarchy::Level::takeStep(bool isFirst, const PerSubdomain<double>& sum, double scale) const
{
  const Subdomains& subdomains = matrix.subdomains;
  matrix.forEach(
    [&](int subdomain, const auto& rows)
    {
      launch(subdomains[subdomain], matrix.sizes[subdomain],
        TakeStep<OperatorOf<decltype(rows)>>{ rows, products->address(subdomain),
          subdomains.address(correction, subdomain), isFirst,
          subdomains.address(solution, subdomain), subdomains.address(sum, subdomain), scale });
    });
}

double Hierarchy::step(const PerSubdomain<double>& solution, double scale)
{
  Level& image = levels_.front();
  if (!iteration_ || scale != scale_)
  {
    scale_ = scale;
    // The last step starts as zeros, so the first iteration is like any other.
    iteration_.emplace(image.matrix.subdomains,
      [this, &image, &solution]
      {
        cycle(0);
        image.findProducts(false);
        image.takeStep(false, solution, scale_);
      });
  }
  (*iteration_)();
  return image.products->shared().largestCorrection;
}

/// Computes a level's correction from its residuals.
void Hierarchy::cycle(std::size_t depth) // NOLINT(misc-no-recursion)
{
  const Level& level = levels_[depth];
  const Level& coarse = levels_[depth + 1];
  const LevelMatrix& matrix = level.matrix;
  const Subdomains& subdomains = matrix.subdomains;

  matrix.halo->exchange(level.scratch);
  level.smooth(heavySweep, level.scratch, level.correction);
  matrix.forEach(
    [&](int subdomain, const auto& rows)
    {
      double* const left = subdomains.address(level.scratch, subdomain);
      launch(subdomains[subdomain], matrix.sizes[subdomain],
        UpdateResidual<OperatorOf<decltype(rows)>>{ rows,
          subdomains.address(level.residuals, subdomain),
          subdomains.address(level.correction, subdomain), { nullptr, left, nullptr } });
      launch(subdomains[subdomain], level.aggregation.firstMembers[subdomain].size(),
        Restrict{ level.aggregation.membersOn(subdomains, subdomain), left,
          coarse.residualsOn(subdomain) });
    });
  solve(depth + 1);
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], matrix.sizes[subdomain],
      AddByGroup{ subdomains.address(level.aggregation.aggregates, subdomain),
        subdomains.address(coarse.solution, subdomain),
        subdomains.address(level.correction, subdomain) });
  }
  level.smooth(heavySweep, level.correction, level.scratch);
  level.smooth(lightSweep, level.scratch, level.correction);
}

/// Computes a coarse level's solution from its residuals.
void Hierarchy::solve(std::size_t depth) // NOLINT(misc-no-recursion)
{
  Level& level = levels_[depth];
  const LevelMatrix& matrix = level.matrix;
  const Subdomains& subdomains = matrix.subdomains;
  if (level.collect && level.distribute)
  {
    const Level& whole = levels_[depth + 1];
    level.collect->start(level.residuals);
    level.collect->finish(whole.residuals);
    for (int subdomain = 0; subdomain < whole.matrix.subdomains.size(); ++subdomain)
    {
      launch(subdomains[subdomain], matrix.unknowns, BeginSweeps{ whole.residualsOn(subdomain) });
    }
    solve(depth + 1);
    level.distribute->start(whole.solution);
    level.distribute->finish(level.solution);
  }
  for (int subdomain = 0; subdomain < static_cast<int>(level.inverse.size()); ++subdomain)
  {
    launch(subdomains[subdomain], matrix.unknowns,
      ApplyInverse{ matrix.unknowns, subdomains.address(level.inverse, subdomain),
        subdomains.address(level.residuals, subdomain),
        subdomains.address(level.solution, subdomain) });
  }
  for (int step = 0; step < level.steps; ++step)
  {
    if (step > 0)
    {
      matrix.forEach(
        [&](int subdomain, const auto& rows)
        {
          launch(subdomains[subdomain], matrix.sizes[subdomain],
            UpdateResidual<OperatorOf<decltype(rows)>>{ rows,
              subdomains.address(level.residuals, subdomain),
              subdomains.address(level.solution, subdomain), level.residualsOn(subdomain) });
        });
    }
    cycle(depth);
    level.findProducts(step == 0);
    level.takeStep(step == 0, {}, 0);
  }
}

} // namespace halvix::relaxation
