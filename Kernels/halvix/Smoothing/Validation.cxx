// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Steps.h"

#include "halvix/Core/Choices.h"
#include "halvix/Spatial/Nearest.h"

namespace halvix::smoothing
{

void validate(const std::vector<PointSource>& sources)
{
  for (const PointSource& source : sources)
  {
    const ArrayView& positions = source.positions;
    if (positions.size < 0 || positions.size % 3 != 0 || (positions.size > 0 && !positions))
    {
      throw BadInput(text("A source has ", positions ? positions.size : 0,
        " coordinates in memory. Give three for each point."));
    }
    if (source.pinned && source.pinned.size != source.count())
    {
      throw BadInput(text("Pinned has ", source.pinned.size, " values for ", source.count(),
        " points. Give one for each point."));
    }
  }
}

void validate(const SmoothingParameters& parameters)
{
  require(parameters.iterations >= 0, "Iterations", parameters.iterations, "0 or more");
  require(std::isfinite(parameters.lambda), "Lambda", parameters.lambda, "a number such as 0.63");
  require(std::isfinite(parameters.mu), "Mu", parameters.mu, "a number such as -0.64");
  spatial::requireNeighbors(parameters.neighbors);
  require(parameters.ellipseRatio > 0 && parameters.ellipseRatio <= 1, "EllipseRatio",
    parameters.ellipseRatio, "more than 0, and at most 1");
  requireChoice("Weights", parameters.weights, { "Gaussian", "Regularized" });
  require(parameters.maximumDisplacement >= 0, "MaximumDisplacement",
    parameters.maximumDisplacement, "a distance, or 0 for no limit");
}

void validateSpan(double longestSide)
{
  // EllipticGabriel takes lengths to the fourth power, which must not overflow or underflow.
  constexpr double shortest = 1e-60;
  constexpr double longest = 1e60;
  if (longestSide != 0 && (longestSide < shortest || longestSide > longest))
  {
    throw BadInput(text("The points span ", longestSide, ", and must span between ", shortest,
      " and ", longest, ". Scale them, or make coordinates that mean 'no data' NaN."));
  }
}

std::optional<std::string> amplificationWarning(const SmoothingParameters& parameters)
{
  // An iteration multiplies a pattern of frequency k, from 0 to 2, by a parabola in k.
  const double lambda = parameters.lambda;
  const double mu = parameters.mu;
  const auto gainAt = [&](double k) { return std::abs((1 - lambda * k) * (1 - mu * k)); };
  const double apex =
    lambda * mu == 0 ? 0 : std::clamp((lambda + mu) / (2 * lambda * mu), 0.0, 2.0);
  const double gain = std::max(gainAt(apex), gainAt(2));
  const double overall = std::pow(gain, parameters.iterations);
  if (parameters.iterations == 0 || (gain < 1.01 && overall < 1.5))
  {
    return std::nullopt;
  }
  return text("Lambda ", lambda, " and Mu ", mu, " amplify noise, up to ", overall, " times in ",
    parameters.iterations,
    " iterations. Keep Lambda between 0 and 0.7 and Mu just below -Lambda, or use fewer "
    "iterations.");
}

} // namespace halvix::smoothing
