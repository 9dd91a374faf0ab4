// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/System.h"

namespace halvix::relaxation
{

/// Why a solver stopped, if it has not converged.
enum class Ending
{
  OutOfIterations,
  RoundingFloor,

  /// Undamped sweeps go to and fro between two fields.
  Swinging
};

template <class Real>
struct Solution
{
  /// On the padded boxes.
  PerSubdomain<Real> values;
  Convergence convergence;
  Ending ending = Ending::OutOfIterations;
};

// All ranks call these. `progress` is the fraction of the run that they are worth.

/// Throws BadInput if the sweeps diverge.
template <class Real>
Solution<Real> solveByJacobi(const System& system, double progress);

Solution<double> solveByMultigrid(System& system, double progress);

/// Turns iterations and residuals into progress: whichever of the two limits is nearer.
class IterationProgress
{
public:
  IterationProgress(const System& system, double share)
    : progress_(system.tiling.subdomains.team().progress())
    , parameters_(system.job.parameters)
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

} // namespace halvix::relaxation
