// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Steps.h"

namespace halvix::relaxation
{

/// Decides after each iteration whether to go on. A small residual does not imply a small error: a
/// good conductor among poor ones can have a large error and almost no residual.
class ErrorMonitor
{
public:
  /// With one conductivity, the estimate of the error needs no margin, and no limit on the
  /// residual.
  explicit ErrorMonitor(const RelaxationParameters& parameters, bool isUniform = false)
    : parameters_(parameters)
    , isUniform_(isUniform)
  {
  }

  Convergence convergence;
  StopReason reason = StopReason::OutOfIterations;

  /// Records the largest absolute value of the cycle's correction in the step just taken.
  void noteCorrection(double size) { corrections_.push_back(size); }

  /// `values` is the range of the whole solution so far.
  bool shouldStop(double residualNorm, const Range& values)
  {
    firstNorm_ = corrections_.empty() ? residualNorm : firstNorm_;
    convergence.residual = firstNorm_ > 0 ? residualNorm / firstNorm_ : 0;
    convergence.history.push_back(convergence.residual);
    convergence.converged = residualNorm == 0;

    const double allowed =
      (isUniform_ ? 100 : estimatePerTolerance) * parameters_.tolerance * values.width();
    const double rounding = 2 * epsilon * values.magnitude();
    reason = isAtFloor(rounding) ? StopReason::RoundingFloor : StopReason::OutOfIterations;
    if (reason == StopReason::RoundingFloor)
    {
      // The relative residual is ignored here: it cannot fall if the first guess was already right.
      convergence.converged |= parameters_.tolerance > 0 &&
        (corrections_.back() <= allowed || values.width() <= 4 * rounding);
    }
    else if (!corrections_.empty())
    {
      convergence.converged |= (isUniform_ || convergence.residual <= parameters_.tolerance) &&
        conditionNumber() * corrections_.back() <= allowed;
    }
    return convergence.iterations == parameters_.maximumIterations ||
      (parameters_.tolerance > 0 && (convergence.converged || reason == StopReason::RoundingFloor));
  }

private:
  // The solver promises an error below 100 * Tolerance * the solution's range. The estimated error
  // must meet the same bound with this smaller factor.
  static constexpr double estimatePerTolerance = 25;

  static constexpr double epsilon = std::numeric_limits<double>::epsilon();

  /// Whether the corrections are down to rounding error, or are near it and have stopped falling.
  [[nodiscard]] bool isAtFloor(double rounding) const
  {
    constexpr std::size_t patience = 5;
    const std::size_t count = corrections_.size();
    return count > 0 &&
      (corrections_.back() <= rounding ||
        (count > patience && corrections_.back() <= 1000 * rounding &&
          corrections_.back() >= corrections_[count - 1 - patience]));
  }

  /// The factor by which the error can exceed the cycle's correction. It is estimated from the rate
  /// of convergence of conjugate gradients: the worse of the whole run's and its second half's.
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

  const RelaxationParameters& parameters_;
  bool isUniform_;
  double firstNorm_ = 0;
  std::vector<double> corrections_;
};

} // namespace halvix::relaxation
