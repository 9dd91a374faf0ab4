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

/// Gives each level in turn its number of steps. A second step doubles the visits to all coarser
/// levels. No level may cost more than the first coarse one, however slowly the levels shrink.
class StepBudget
{
public:
  /// The finest level counts as having no unknowns.
  int stepsFor(Index unknowns)
  {
    const auto count = static_cast<double>(unknowns);
    work_ = work_ == 0 ? 2 * count : work_;
    const int steps = count > 0 && 2 * visits_ * count <= work_ && visits_ < mostVisits ? 2 : 1;
    visits_ *= steps;
    return steps;
  }

private:
  double work_ = 0;
  double visits_ = 1;
};

Transfer transferBy(Aggregation given, const Subdomains& subdomains)
{
  const auto aggregation = std::make_shared<Aggregation>(std::move(given));
  const auto down = [=](const PerSubdomain<double>& fine, const std::vector<Residuals>& coarse)
  {
    for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
    {
      launch(subdomains[subdomain], aggregation->firstMembers[subdomain].size(),
        Restrict{ aggregation->membersOn(subdomains, subdomain),
          subdomains.address(fine, subdomain), coarse[subdomain] });
    }
  };
  const auto up = [=](const PerSubdomain<double>& coarse, const PerSubdomain<double>& fine)
  {
    for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
    {
      launch(subdomains[subdomain], fine[subdomain].size(),
        AddByGroup{ subdomains.address(aggregation->aggregates, subdomain),
          subdomains.address(coarse, subdomain), subdomains.address(fine, subdomain) });
    }
  };
  return { down, up };
}

} // namespace

Hierarchy::Hierarchy(std::vector<GivenLevel> levels, const std::vector<double>& sweeps)
{
  StepBudget budget;
  for (GivenLevel& given : levels)
  {
    Level& level = levels_.emplace_back(std::move(given.matrix));
    level.inverseDiagonal = std::move(given.inverseDiagonal);
    level.transfer = std::move(given.transfer);
    level.sweeps = sweeps;
    level.steps = &given == &levels.back() ? 0 : budget.stepsFor(level.matrix.unknowns);
    level.allocateVectors();
  }
}

Hierarchy::Hierarchy(LevelMatrix image, int dimensions, bool isSplit)
{
  levels_.emplace_back(std::move(image));
  for (StepBudget budget;;)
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
      level.transfer = transferBy(std::move(coarsened.aggregation), matrix.subdomains);
      level.inverseDiagonal = std::move(coarsened.inverseDiagonal);
      level.steps = budget.stepsFor(matrix.unknowns);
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
    subdomains.address(scratch, subdomain), sweeps[0] };
}

void Hierarchy::Level::smooth(std::size_t sweep, bool intoCorrection) const
{
  const PerSubdomain<double>& from = intoCorrection ? scratch : correction;
  const PerSubdomain<double>& to = intoCorrection ? correction : scratch;
  const Subdomains& subdomains = matrix.subdomains;
  matrix.forEachOfAnyKind(
    [&](int subdomain, const auto& rows)
    {
      launch(subdomains[subdomain], matrix.sizes[subdomain],
        Smooth<OperatorOf<decltype(rows)>>{ rows, residualsOn(subdomain), sweeps[sweep],
          subdomains.address(from, subdomain), subdomains.address(to, subdomain) });
    });
  matrix.halo->exchange(to);
}

void Hierarchy::Level::findProducts(bool isFirst)
{
  const Subdomains& subdomains = matrix.subdomains;
  matrix.forEachOfAnyKind(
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
  matrix.forEachOfAnyKind(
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
  for (std::size_t sweep = 1; sweep < level.sweeps.size(); ++sweep)
  {
    level.smooth(sweep, sweep % 2 == 1);
  }
  matrix.forEachOfAnyKind(
    [&](int subdomain, const auto& rows)
    {
      launch(subdomains[subdomain], matrix.sizes[subdomain],
        UpdateResidual<OperatorOf<decltype(rows)>>{ rows,
          subdomains.address(level.residuals, subdomain),
          subdomains.address(level.correction, subdomain),
          { nullptr, subdomains.address(level.scratch, subdomain), nullptr } });
    });
  level.transfer.down(level.scratch,
    tabulated(subdomains.size(), [&](int subdomain) { return coarse.residualsOn(subdomain); }));
  solve(depth + 1);
  level.transfer.up(coarse.solution, level.correction);
  for (std::size_t left = level.sweeps.size(); left > 0; --left)
  {
    level.smooth(left - 1, left % 2 == 1);
  }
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
      matrix.forEachOfAnyKind(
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
