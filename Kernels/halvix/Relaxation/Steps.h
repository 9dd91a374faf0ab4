// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/System.h"

/// The steps of a relaxation after its System is set up. All ranks call them.
namespace halvix::relaxation
{

/// Why a solver stopped, if it has not converged.
enum class StopReason
{
  OutOfIterations,
  RoundingFloor,

  /// Undamped sweeps alternate between two fields.
  Oscillating
};

template <class Real>
struct Solution
{
  /// The solution on each tile's padded box.
  PerSubdomain<Real> values;
  Convergence convergence;
  StopReason reason = StopReason::OutOfIterations;
};

// `progress` is the fraction of the run that the solve accounts for.

/// Throws BadInput if the sweeps diverge.
template <class Real>
Solution<Real> solveByJacobi(const System& system, double progress);

Solution<double> solveByMultigrid(System& system, double progress);

/// Reports progress towards the iteration limit or the tolerance, whichever is nearer.
class IterationProgress
{
public:
  IterationProgress(const Team& team, const RelaxationParameters& parameters, double share)
    : progress_(team.progress())
    , parameters_(parameters)
    , share_(share)
  {
  }

  void report(const Convergence& convergence)
  {
    double done = static_cast<double>(convergence.iterations + 1) /
      (static_cast<double>(parameters_.maximumIterations) + 1);
    if (parameters_.tolerance > 0 && parameters_.tolerance < 1)
    {
      done = std::max(done, std::log(convergence.residual) / std::log(parameters_.tolerance));
    }
    done = std::clamp(done, done_, 1.0);
    progress_.advance(share_ * (done - std::exchange(done_, done)));
  }

private:
  Progress& progress_;
  const RelaxationParameters& parameters_;
  double share_;
  double done_ = 0;
};

/// Allocates the result's arrays for this rank's extent.
void allocateOutput(const Job& job, const Tiling& tiling, RelaxedField& result);

/// Downloads one component of this rank's tiles into the result.
void download(const System& system, const std::vector<Reals>& solution, RelaxedField& result);

/// These fill in the samples that this rank holds and others have solved.
void shareArray(const Job& job, const Tiling& tiling, const HostArray& array, Index sampleBytes);
void shareWithRanks(const Job& job, const Tiling& tiling, RelaxedField& result);

/// Copies the first plane's result to each repeated last plane.
void copyToRepeatedPlanes(const Job& job, const Collectives& ranks, RelaxedField& result);

/// Warns of each periodic axis on which the data seem to contradict `repeatedLastPlane`.
void warnOfRepeatedPlanes(
  const Job& job, const Collectives& ranks, std::vector<std::string>& warnings);

} // namespace halvix::relaxation
