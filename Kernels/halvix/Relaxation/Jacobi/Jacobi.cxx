// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/AllReduce.h"
#include "halvix/Comm/Replay.h"
#include "halvix/Relaxation/Jacobi/Sweeper.h"
#include "halvix/Relaxation/Steps.h"

namespace halvix::relaxation
{
namespace
{

constexpr Index sweepsBetweenChecks = 64;

// With diagonal dominance and a weight of at most 1, the largest change never grows. In other
// systems it may grow for a while, so only large growth ends a run early. The smaller limit applies
// at the last iteration, if the residual is rising.
constexpr double growthLimit = 1e8;
constexpr double finalGrowthLimit = 4;

// An oscillation that rounding sustains stays below this many ulps of the largest value.
constexpr double roundingNoiseUlps = 1e4;

/// Decides at each convergence check whether the sweeps go on.
class ConvergenceMonitor
{
public:
  ConvergenceMonitor(const System& system, double epsilon)
    : system_(system)
    , epsilon_(epsilon)
  {
  }

  Convergence convergence;
  StopReason reason = StopReason::OutOfIterations;

  /// Throws BadInput if the sweeps diverge.
  bool shouldStop(const Measures& measures)
  {
    const RelaxationParameters& parameters = system_.job.parameters;
    const bool isFirst = convergence.history.empty();
    if (isFirst)
    {
      first_ = measures;
    }
    const double firstSum = first_.squaredChanges.value();
    const double residual =
      firstSum > 0 ? std::sqrt(measures.squaredChanges.value() / firstSum) : 0;
    const bool isLast = convergence.iterations == parameters.maximumIterations;
    const bool endsRising =
      isLast && convergence.history.size() >= 2 && residual > convergence.residual;
    requireGrowthBelow(endsRising ? finalGrowthLimit : growthLimit, measures);

    // Detect stagnation: a field that is the same as at the last check will only repeat itself.
    const double lastBit = epsilon_ * measures.largestValue;
    if (!isFirst && residual >= convergence.residual &&
      (measures.checksum == lastChecksum_ || measures.largestChange <= 4 * lastBit))
    {
      reason = measures.largestChange > roundingNoiseUlps * lastBit ? StopReason::Oscillating
                                                                    : StopReason::RoundingFloor;
    }
    lastChecksum_ = measures.checksum;
    convergence.residual = residual;
    convergence.history.push_back(residual);
    convergence.converged = residual <= parameters.tolerance;
    return isLast ||
      (parameters.tolerance > 0 &&
        (convergence.converged || reason != StopReason::OutOfIterations));
  }

private:
  void requireGrowthBelow(double growth, const Measures& measures) const
  {
    const Job& job = system_.job;
    const bool overflows = measures.largestChange == Measures::largestMeasured;
    const double noise = roundingNoiseUlps * epsilon_ * first_.largestValue;
    if (!overflows && measures.largestChange <= growth * std::max(first_.largestChange, noise))
    {
      return;
    }
    const std::string where =
      job.nameOf(measures.sampleOfLargest) + job.ofComponent(system_.component);
    if (convergence.iterations == 0)
    {
      throw BadInput(text("The values at or beside ", where,
        " are too large to add up in Field's type. If they stand for no data, set MissingValue."));
    }
    throw BadInput(text("The sweeps diverge: after ", convergence.iterations,
      " of them, the change at ", where,
      overflows
        ? " overflows"
        : text(" is ", measures.largestChange / first_.largestChange, " times the first's largest"),
      ". Weight is ", job.parameters.weight, ": keep it at most 1",
      job.isStencil() ? ", and each centre coefficient at least the sum of the others' sizes."
                      : "."));
  }

  const System& system_;
  double epsilon_;
  Measures first_;
  std::uint64_t lastChecksum_ = 0;
};

/// `ruleOn(tile)` returns that tile's rule (see Rules.h).
template <class RuleOn, class Rule = std::invoke_result_t<RuleOn, int>,
  class Real = typename Rule::Real>
Solution<Real> iterate(const System& system, double share, const RuleOn& ruleOn)
{
  const Subdomains& subdomains = system.tiling.subdomains;
  subdomains.team().beginPhase("sweeps");
  IterationProgress progress(system.tiling.subdomains.team(), system.job.parameters, share);
  Sweeper<Rule> sweeper(system, tabulated(subdomains.size(), ruleOn));
  ConvergenceMonitor monitor(system, std::numeric_limits<Real>::epsilon());
  AllReduce<Measures> measures(subdomains);

  // These sweeps take an even number of passes, so they end in the array that they began with.
  Replay sweepsToNextCheck(subdomains, [&] { sweeper.sweep(sweepsBetweenChecks); });
  for (Index& done = monitor.convergence.iterations;;)
  {
    sweeper.measure(measures);
    if (monitor.shouldStop(measures.read()))
    {
      return { sweeper.takeValues(), monitor.convergence, monitor.reason };
    }
    progress.report(monitor.convergence);
    const Index due = std::min(sweepsBetweenChecks, system.job.parameters.maximumIterations - done);
    due == sweepsBetweenChecks ? sweepsToNextCheck() : sweeper.sweep(due);
    done += due;
  }
}

template <class Real, int dimensions>
Solution<Real> iterateByRule(const System& system, double progress)
{
  const Job& job = system.job;
  const Subdomains& subdomains = system.tiling.subdomains;
  const auto weight = static_cast<Real>(job.parameters.weight);
  const Inputs& inputs = system.inputs;
  const PerSubdomain<std::byte>& sources = inputs.sourceOf(system.component);
  const auto statesOn = [&](int tile) { return subdomains.address(system.states, tile); };
  const auto on = [&](int tile, const PerSubdomain<std::byte>& array)
  { return static_cast<const Real*>(inputs.reals(array, tile).values); };
  if (job.isStencil())
  {
    return iterate(system, progress,
      [&](int tile)
      {
        return StencilRule<Real, dimensions>{ weight, statesOn(tile), on(tile, inputs.planeWeights),
          on(tile, inputs.depthWeights), on(tile, sources) };
      });
  }
  if (job.storesConductances())
  {
    return iterate(system, progress,
      [&](int tile)
      {
        const Tile& box = system.tiling.tiles[tile];
        const Real* const faces = on(tile, system.faces);
        return ConductiveRule<Real, dimensions>{ weight,
          { faces, faces + box.padded.samples(), faces + (dimensions - 1) * box.padded.samples() },
          on(tile, sources), { box.stride(0), box.stride(1), box.stride(2) },
          static_cast<Real>(job.stepSquared), static_cast<Real>(system.leastResistivity()) };
      });
  }
  return iterate(system, progress,
    [&](int tile)
    {
      return UniformRule<Real, dimensions>{ weight, statesOn(tile),
        { 1, static_cast<Real>(job.axisWeights[1] / job.axisWeights[0]),
          static_cast<Real>(job.axisWeights[2] / job.axisWeights[0]) } };
    });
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
