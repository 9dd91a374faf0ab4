#include "halvix/Relaxation/Jacobi/Sweeper.h"
#include "halvix/Relaxation/Solvers.h"

namespace halvix::relaxation
{
namespace
{

constexpr Index sweepsBetweenChecks = 64;

// With dominant centres and a weight of at most 1, the largest change never grows at all.
constexpr double growthOfDivergence = 1e4;

/// Decides at each check whether to go on.
class Referee
{
public:
  Referee(const System& system, double epsilon)
    : system_(system)
    , epsilon_(epsilon)
  {
  }

  Convergence convergence;
  bool atRoundingFloor = false;

  /// Throws BadInput if the sweeps diverge.
  bool shouldStop(const Measures& measures)
  {
    const RelaxationParameters& parameters = system_.job.parameters;
    const bool isFirst = convergence.history.empty();
    if (isFirst)
    {
      first_ = measures;
    }
    requireBounded(measures);
    const double firstSum = first_.squaredChanges.value();
    const double residual =
      firstSum > 0 ? std::sqrt(measures.squaredChanges.value() / firstSum) : 0;
    // A field that is back where it was will only repeat itself.
    atRoundingFloor = !isFirst && residual >= convergence.residual &&
      (measures.checksum == lastChecksum_ ||
        measures.largestChange <= 4 * epsilon_ * measures.largestValue);
    lastChecksum_ = measures.checksum;
    convergence.residual = residual;
    convergence.history.push_back(residual);
    convergence.converged = residual <= parameters.tolerance;
    return convergence.iterations == parameters.maximumIterations ||
      (parameters.tolerance > 0 && (convergence.converged || atRoundingFloor));
  }

private:
  void requireBounded(const Measures& measures) const
  {
    const Job& job = system_.job;
    const double noise = 1e3 * epsilon_ * first_.largestValue;
    const bool overflows = measures.largestChange == Measures::largestMeasured;
    if (overflows ||
      measures.largestChange > growthOfDivergence * std::max(first_.largestChange, noise))
    {
      throw BadInput(
        text("The sweeps diverge: after ", convergence.iterations, " of them, the change at ",
          job.nameOf(measures.sampleOfLargest), job.ofComponent(system_.component), " is ",
          overflows ? HUGE_VAL : measures.largestChange / system_.unit(), ". Weight is ",
          job.parameters.weight, ": keep it at most 1",
          job.isStencil() ? ", and each centre coefficient at least the sum of the others' sizes."
                          : ", and the values within the range of Field's type."));
    }
  }

  const System& system_;
  double epsilon_;
  Measures first_;
  std::uint64_t lastChecksum_ = 0;
};

template <class Rule, class Real = typename Rule::Real>
Solution<Real> iterate(const System& system, std::vector<Rule> rules, double share)
{
  const Pieces& pieces = system.tiling.pieces;
  const Phase phase(pieces.team().progress(), "sweeps");
  IterationProgress progress(system, share);
  Sweeper<Rule> sweeper(system, std::move(rules));
  Referee referee(system, std::numeric_limits<Real>::epsilon());
  Total<Measures> measures(pieces);

  // A GPU goes on with a pass while the host judges the field before it, which that pass leaves
  // alone. Ranks wait for each other at every exchange, and have nothing to gain.
  const bool runsAhead = !pieces.team().onHost() && pieces.peers().alone();
  for (Index& done = referee.convergence.iterations;;)
  {
    const Index due = std::min(sweepsBetweenChecks, system.job.parameters.maximumIterations - done);
    sweeper.measure(measures);
    measures.fetch();
    Index swept = runsAhead && due > 0 ? sweeper.pass(due) : 0;
    if (referee.shouldStop(measures.collect()))
    {
      if (swept > 0)
      {
        sweeper.undo();
      }
      return { sweeper.takeValues(), referee.convergence, referee.atRoundingFloor };
    }
    progress.report(referee.convergence);
    while (swept < due)
    {
      swept += sweeper.pass(due - swept);
    }
    done += due;
  }
}

template <class Real, int dimensions>
Solution<Real> iterateByRule(const System& system, double progress)
{
  const Job& job = system.job;
  const Pieces& pieces = system.tiling.pieces;
  const auto weightsOver = [&](double reference)
  {
    return std::array{ static_cast<Real>(job.axisWeights[0] / reference),
      static_cast<Real>(job.axisWeights[1] / reference),
      static_cast<Real>(job.axisWeights[2] / reference) };
  };
  const auto weight = static_cast<Real>(job.parameters.weight);
  std::vector<UniformRule<Real, dimensions>> uniform;
  std::vector<ConductiveRule<Real, dimensions>> conductive;
  std::vector<StencilRule<Real, dimensions>> stencil;
  for (int index = 0; index < pieces.size(); ++index)
  {
    const Inputs& inputs = system.inputs;
    const Tile& tile = system.tiling.tiles[index];
    const std::uint8_t* const states = pieces.address(system.states, index);
    const auto addressOf = [&](const Spread<std::byte>& array)
    { return static_cast<const Real*>(inputs.reals(array, index).values); };
    const Real* const sources = addressOf(inputs.sourceOf(system.component));
    uniform.push_back({ weight, states, weightsOver(job.axisWeights[0]) });
    conductive.push_back({ weight, states, addressOf(inputs.resistivity), sources,
      { tile.stride(0), tile.stride(1), tile.stride(2) }, weightsOver(1),
      static_cast<Real>(job.stepSquared) });
    stencil.push_back(
      { weight, states, addressOf(inputs.planeWeights), addressOf(inputs.depthWeights), sources });
  }
  if (job.isStencil())
  {
    return iterate(system, stencil, progress);
  }
  return job.makeup.conductivity || job.makeup.sourceComponents > 0
    ? iterate(system, conductive, progress)
    : iterate(system, uniform, progress);
}

} // namespace

template <class Real>
Solution<Real> solveByJacobi(const System& system, double progress)
{
  return system.job.dimensions == 2 ? iterateByRule<Real, 2>(system, progress)
                                    : iterateByRule<Real, 3>(system, progress);
}

template Solution<float> solveByJacobi(const System&, double);
template Solution<double> solveByJacobi(const System&, double);

} // namespace halvix::relaxation
