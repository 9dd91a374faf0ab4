// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Cleaning/NoiseEstimate.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Lists.h"

namespace halvix::cleaning
{
namespace
{

/// A neighbourhood's thickness is 0.39 in a volume, and 0.32 on a surface with two spacings of
/// noise.
constexpr double usualThicknessOfVolume = 0.345;

double medianOf(const std::vector<NoiseSample>& samples, double NoiseSample::*member)
{
  return halvix::medianOf(mapped(samples, member));
}

template <class Holds>
double shareOf(const std::vector<NoiseSample>& samples, const Holds& holds)
{
  return static_cast<double>(std::count_if(samples.begin(), samples.end(), holds)) /
    static_cast<double>(samples.size());
}

bool isLine(const NoiseSample& sample)
{
  return sample.isLine == 1;
}

/// Foliage would raise the medians, and exact planes and single scan lines would lower them.
void keepTellingSamples(std::vector<NoiseSample>& samples)
{
  const auto drop = [&](const auto& holds)
  { samples.erase(std::remove_if(samples.begin(), samples.end(), holds), samples.end()); };
  if (shareOf(samples, isLine) < 0.9)
  {
    drop(isLine);
  }
  const auto isExact = [](const NoiseSample& sample)
  { return sample.fineResidual < 1e-4 * sample.radius; };
  const auto isNoisy = [&](const NoiseSample& sample)
  { return !isExact(sample) && sample.residual < 1.5 * sample.fineResidual; };
  if (shareOf(samples, isNoisy) > 0.15)
  {
    drop(isExact);
  }
  const auto thickerThan = [](double thickness)
  { return [=](const NoiseSample& sample) { return sample.thickness > thickness; }; };
  if (shareOf(samples, thickerThan(0.1)) < 0.9 && shareOf(samples, thickerThan(0.25)) > 0.25)
  {
    drop(thickerThan(0.18));
  }
}

/// Why the estimate of a cloud that is not clean cannot be trusted, or nothing.
std::string doubtOf(const std::vector<NoiseSample>& samples, Index sites, bool isThin)
{
  const double thickness = medianOf(samples, &NoiseSample::thickness);
  // A small volume is mostly boundary, and so looks thinner.
  if (!isThin && thickness > (sites < 2000 ? 0.25 : usualThicknessOfVolume))
  {
    return "The points seem to fill a volume, so none has moved. If they sample a surface, its "
           "noise "
           "exceeds two point spacings: set Noise, or use Halvix Point Smoother.";
  }
  if (thickness > 0.12 && medianOf(samples, &NoiseSample::tie) < 1e-3)
  {
    return "The points lie on several layers of a lattice, so none has moved. If they sample a "
           "surface and were rounded, set Noise to about the step of the rounding.";
  }
  if (sites < 500)
  {
    return text("There are only ", sites,
      " distinct points, too few to tell noise from shape, so none "
      "has moved. If they are noisy, set Noise.");
  }
  return {};
}

} // namespace

DenoisingPlan planDenoising(std::vector<NoiseSample> samples, Index sites, double givenNoise)
{
  DenoisingPlan plan{ givenNoise };
  if (samples.empty())
  {
    if (sites > 0)
    {
      plan.warnings.push_back(text("Denoising takes more than ", patchNeighbors,
        " distinct points, and the input has ", sites, ". None has moved."));
    }
    return plan;
  }
  if (const double lines = shareOf(samples, isLine); lines > 0.25)
  {
    plan.warnings.push_back(text("The neighbours of about ", std::round(100 * lines),
      "% of the points lie along a single scan line, so those points keep most of their noise. "
      "Thin the "
      "lines out, until the points lie at most five times as densely along them as across."));
  }
  keepTellingSamples(samples);
  const double fine = medianOf(samples, &NoiseSample::fineResidual);
  const double coarse = medianOf(samples, &NoiseSample::residual);
  const double radius = medianOf(samples, &NoiseSample::radius);
  const double thickness = medianOf(samples, &NoiseSample::thickness);
  const double spacing = radius * std::sqrt(M_PI / patchNeighbors);

  // Noise leaves the same residual at both sizes of patch, and shape a growing one. But a small
  // patch fits any points that come in close pairs, as those of two exports of a scan do.
  plan.isThin =
    coarse > 2 * fine && fine < radius / 8 && medianOf(samples, &NoiseSample::nearest) > 0.02;
  plan.thicknessOfVolume = static_cast<float>(std::max(usualThicknessOfVolume, 1.25 * thickness));
  // The factors undo the measured bias of each residual.
  const double estimate = plan.isThin ? 1.1 * fine : coarse * (1 + 30 * std::pow(thickness, 4));
  if (givenNoise == 0 && estimate >= (plan.isThin ? 0.03 : 0.003) * spacing)
  {
    const std::string doubt = doubtOf(samples, sites, plan.isThin);
    plan.noise = doubt.empty() ? estimate : 0;
    plan.warnings.insert(plan.warnings.end(), doubt.empty() ? 0 : 1, doubt);
  }
  if (givenNoise > 10 * spacing)
  {
    plan.warnings.push_back(text("Noise is ", givenNoise, ", and the points lie about ", spacing,
      " apart, so edges and thin parts are lost. Give it in the unit of the coordinates, or as 0 "
      "to estimate it."));
  }
  plan.rounds =
    plan.noise > 0 ? static_cast<int>(std::clamp(1.5 + 6 * plan.noise / spacing, 2.0, 12.0)) : 0;
  return plan;
}

} // namespace halvix::cleaning
