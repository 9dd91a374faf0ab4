#include "halvix/Relaxation/Multigrid/Hierarchy.h"
#include "halvix/Relaxation/Solvers.h"

namespace halvix::relaxation
{
namespace
{

// The promise is an error below 100 times Tolerance, over the range. The cycle's estimate of it
// must be this much smaller still.
constexpr double estimatePerTolerance = 10;

// What rounding leaves in a correction, against the largest value.
constexpr double roundingNoise = 32 * std::numeric_limits<double>::epsilon();

/// The weights are scaled so that the largest is 1.
Network imageOf(const System& system, double leastResistivity)
{
  Tiling& tiling = system.tiling;
  const std::array<double, 3>& weights = system.job.axisWeights;
  Network image(std::shared_ptr<HaloPlan>(std::shared_ptr<void>(), &tiling.halo));
  image.sizes = tiling.paddedSizes();
  image.codes = tiling.allocate<PlaceCode>();
  for (int index = 0; index < tiling.pieces.size(); ++index)
  {
    const Tile& tile = tiling.tiles[index];
    image.grids.push_back({ tile, tiling.pieces.address(system.states, index),
      system.inputs.reals(system.inputs.resistivity, index),
      { weights[0] * leastResistivity, weights[1] * leastResistivity,
        weights[2] * leastResistivity } });
    launch(tiling.pieces[index], tile.padded.samples(),
      CodePlaces{ tile.padded, tiling.pieces.address(image.codes, index) });
  }
  return image;
}

/// Decides after each iteration whether to go on. A small residual alone does not show a small
/// error: a good conductor among poor ones can be far off and leave almost none.
class Referee
{
public:
  explicit Referee(const System& system)
    : system_(system)
  {
  }

  Convergence convergence;
  bool atRoundingFloor = false;

  /// `estimate` is of the largest error before the last step. There is none before the first.
  bool shouldStop(Misfit misfit, std::optional<double> estimate)
  {
    const RelaxationParameters& parameters = system_.job.parameters;
    if (!std::isfinite(misfit.squaredChanges))
    {
      throw BadInput(text("The solution", system_.job.ofComponent(system_.component),
        " is too large for a double. Rescale Field, Source or Conductivity."));
    }
    firstSum_ = estimate ? firstSum_ : misfit.squaredChanges;
    convergence.residual = firstSum_ > 0 ? std::sqrt(misfit.squaredChanges / firstSum_) : 0;
    convergence.history.push_back(convergence.residual);

    misfit.values.merge(system_.fixedValues);
    const double noise =
      roundingNoise * std::max(misfit.values.magnitude(), system_.survey.values.magnitude());
    const double range = misfit.values.width();
    const double error = estimate.value_or(HUGE_VAL);
    const bool isAccurate = error <= estimatePerTolerance * parameters.tolerance * range;
    atRoundingFloor = error <= noise;
    // A first guess that was right to rounding leaves the residual no room to fall.
    convergence.converged = convergence.residual == 0 ||
      (isAccurate && convergence.residual <= parameters.tolerance) ||
      (parameters.tolerance > 0 && atRoundingFloor && (isAccurate || range <= 1e6 * noise));
    return convergence.iterations == parameters.maximumIterations ||
      (parameters.tolerance > 0 && (convergence.converged || atRoundingFloor));
  }

private:
  const System& system_;
  double firstSum_ = 0;
};

} // namespace

Solution<double> solveByMultigrid(System& system, double progress)
{
  const Job& job = system.job;
  const Pieces& pieces = system.tiling.pieces;
  const double leastResistivity = job.makeup.conductivity ? system.survey.resistivities.low : 1;
  const double unit = system.unit();

  std::optional<Phase> phase(std::in_place, pieces.team().progress(), "coarsen");
  Spread<double> values = system.firstGuess<double>();
  system.pinFloatingRegions(values);
  Network image = imageOf(system, leastResistivity);
  const std::vector<GridOperator> grids = image.grids;
  const bool isSplit =
    !pieces.peers().alone() || pieces.total() > 1 || job.periodic != std::array<bool, 3>{};
  Hierarchy hierarchy(std::move(image), job.dimensions, isSplit);

  phase.emplace(pieces.team().progress(), "cycles");
  IterationProgress iterationProgress(system, progress);
  Referee referee(system);
  Total<Misfit> total(pieces);
  for (std::optional<double> estimate;; ++referee.convergence.iterations)
  {
    for (int tile = 0; tile < pieces.size(); ++tile)
    {
      total.reduce(tile, values[tile].size(),
        FindResidual{ grids[tile], system.sourceOn(tile), job.stepSquared * leastResistivity, unit,
          pieces.address(values, tile), hierarchy.residualsOn(tile) });
    }
    const Misfit misfit = total.read();
    if (referee.shouldStop(misfit, estimate))
    {
      system.restoreMeans(values, misfit.values.magnitude());
      return { std::move(values), referee.convergence, referee.atRoundingFloor };
    }
    iterationProgress.report(referee.convergence);
    estimate = hierarchy.step(values, 1 / unit, !estimate) / unit;
  }
}

} // namespace halvix::relaxation
