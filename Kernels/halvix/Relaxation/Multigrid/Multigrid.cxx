// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/AllReduce.h"
#include "halvix/Relaxation/Multigrid/Hierarchy.h"
#include "halvix/Relaxation/Solvers.h"

namespace halvix::relaxation
{
namespace
{

// The promise is an error below 100 times Tolerance, over the range. The estimate of it must be
// below this many times.
constexpr double estimatePerTolerance = 25;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// The weights are scaled so that the largest is 1.
Network imageOf(const System& system, double leastResistivity)
{
  Tiling& tiling = system.tiling;
  const std::array<double, 3>& weights = system.job.axisWeights;
  Network image(std::shared_ptr<HaloPlan>(std::shared_ptr<void>(), &tiling.halo));
  image.sizes = tiling.paddedSizes();
  image.codes = tiling.allocate<PlaceCode>();
  for (int index = 0; index < tiling.subdomains.size(); ++index)
  {
    const Tile& tile = tiling.tiles[index];
    image.grids.push_back({ tile, tiling.subdomains.address(system.states, index),
      system.inputs.reals(system.inputs.resistivity, index),
      { weights[0] * leastResistivity, weights[1] * leastResistivity,
        weights[2] * leastResistivity } });
    launch(tiling.subdomains[index], tile.padded.samples(),
      CodePlaces{ tile.padded, tiling.subdomains.address(image.codes, index) });
  }
  return image;
}

/// Decides after each iteration whether to go on. A small residual alone does not show a small
/// error: a good conductor among poor ones can be far off and leave almost none.
class ErrorReferee
{
public:
  explicit ErrorReferee(const System& system)
    : system_(system)
  {
  }

  Convergence convergence;
  Ending ending = Ending::OutOfIterations;

  /// The largest of the cycle's corrections in the step just taken.
  void noteCorrection(double size) { corrections_.push_back(size); }

  /// `values` is the range of the whole solution so far.
  bool shouldStop(double residualNorm, const Range& values)
  {
    const RelaxationParameters& parameters = system_.job.parameters;
    firstNorm_ = corrections_.empty() ? residualNorm : firstNorm_;
    convergence.residual = firstNorm_ > 0 ? residualNorm / firstNorm_ : 0;
    convergence.history.push_back(convergence.residual);
    convergence.converged = residualNorm == 0;

    const double allowed = estimatePerTolerance * parameters.tolerance * values.width();
    const double rounding = 2 * epsilon * values.magnitude();
    ending = isAtFloor(rounding) ? Ending::RoundingFloor : Ending::OutOfIterations;
    if (ending == Ending::RoundingFloor)
    {
      // A first guess that was right leaves the residual no room to fall.
      convergence.converged |= parameters.tolerance > 0 &&
        (corrections_.back() <= allowed || values.width() <= 4 * rounding);
    }
    else if (!corrections_.empty())
    {
      convergence.converged |= convergence.residual <= parameters.tolerance &&
        conditionNumber() * corrections_.back() <= allowed;
    }
    return convergence.iterations == parameters.maximumIterations ||
      (parameters.tolerance > 0 && (convergence.converged || ending == Ending::RoundingFloor));
  }

private:
  /// Corrections that are near the values' last bit and have stopped falling count too.
  [[nodiscard]] bool isAtFloor(double rounding) const
  {
    constexpr std::size_t patience = 5;
    const std::size_t count = corrections_.size();
    return count > 0 &&
      (corrections_.back() <= rounding ||
        (count > patience && corrections_.back() <= 1000 * rounding &&
          corrections_.back() >= corrections_[count - 1 - patience]));
  }

  /// By how much the cycle's correction can fall short of the error. Conjugate gradients converge
  /// at a rate that depends on it, here the worse of the whole run's and its second half's.
  [[nodiscard]] double conditionNumber() const
  {
    const std::size_t last = corrections_.size() - 1;
    double rate = last == 0 ? 0.5 : 0;
    for (const std::size_t first : { std::size_t{}, last / 2 })
    {
      if (first < last)
      {
        rate = std::max(rate,
          std::pow(
            corrections_[last] / corrections_[first], 1 / static_cast<double>(last - first)));
      }
    }
    return rate < 1 ? std::pow((1 + rate) / (1 - rate), 2) : HUGE_VAL;
  }

  const System& system_;
  double firstNorm_ = 0;
  std::vector<double> corrections_;
};

void requireRepresentable(const System& system, double residualNorm, double magnitude)
{
  const Job& job = system.job;
  if (!std::isfinite(residualNorm) ||
    (!job.inDouble() && magnitude > std::numeric_limits<float>::max()))
  {
    throw BadInput(text("The solution", job.ofComponent(system.component),
      " is too large for Field's type. Rescale Field, Source or Conductivity."));
  }
}

/// Without a source, no value of a solution lies beyond those that were given.
void requireWithinGivenValues(const System& system, const Range& values)
{
  const Range& given = system.survey.values;
  const double contrast = contrastOf(system.job, system.survey);
  const double slack = 1e-3 * given.width() + 1e-9 * given.magnitude();
  if (contrast > largestSafeContrast && system.givens.sources.magnitude() == 0 &&
    (values.low < given.low - slack || values.high > given.high + slack))
  {
    throw BadInput(text("Conductivity over the spacing squared varies by a factor of ", contrast,
      ", and the solver has lost the value of a region that insulators enclose. ",
      waysToLowerContrast));
  }
}

} // namespace

Solution<double> solveByMultigrid(System& system, double progress)
{
  const Job& job = system.job;
  const Subdomains& subdomains = system.tiling.subdomains;
  const double leastResistivity = job.schema.conductivity ? system.survey.resistivities.low : 1;

  std::optional<Phase> phase(std::in_place, subdomains.team().progress(), "coarsen");
  PerSubdomain<double> values = system.pinnedGuess();
  Network image = imageOf(system, leastResistivity);
  const std::vector<GridOperator> grids = image.grids;
  const bool isSplit =
    !subdomains.ranks().alone() || subdomains.total() > 1 || job.periodic != std::array<bool, 3>{};
  Hierarchy hierarchy(std::move(image), job.dimensions, isSplit);

  phase.emplace(subdomains.team().progress(), "cycles");
  IterationProgress iterationProgress(system, progress);
  ErrorReferee referee(system);
  AllReduce<Misfit> total(subdomains);
  const auto findResidual = [&](double unit)
  {
    for (int tile = 0; tile < subdomains.size(); ++tile)
    {
      total.reduce(tile, values[tile].size(),
        FindResidual{ grids[tile], system.sourceOn(tile), job.stepSquared * leastResistivity, unit,
          subdomains.address(values, tile), hierarchy.residualsOn(tile) });
    }
    Misfit misfit = total.read();
    misfit.values.merge(system.givens.values);
    return misfit;
  };
  for (double unit = system.unitFor(system.survey.values.magnitude());;
       ++referee.convergence.iterations)
  {
    Misfit misfit = findResidual(unit);
    const double magnitude = misfit.values.magnitude();
    // After a wild first guess the values shrink by any number of digits, and squares would vanish.
    if (system.unitFor(magnitude) > 1e20 * unit)
    {
      unit = system.unitFor(magnitude);
      misfit = findResidual(unit);
    }
    const double residualNorm = std::sqrt(misfit.squaredChanges) / unit;
    const bool stops = referee.shouldStop(residualNorm, misfit.values);
    requireRepresentable(system, residualNorm, stops ? magnitude : 0);
    if (stops)
    {
      requireWithinGivenValues(system, misfit.values);
      system.restoreMeans(values, magnitude);
      return { std::move(values), referee.convergence, referee.ending };
    }
    iterationProgress.report(referee.convergence);
    referee.noteCorrection(
      hierarchy.step(values, 1 / unit, referee.convergence.iterations == 0) / unit);
  }
}

} // namespace halvix::relaxation
