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
  std::vector<double> values = mapped(samples, member);
  const auto middle = values.begin() + static_cast<Index>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// Where clear surfaces lie among much foliage, they alone tell the noise.
void dropFoliage(std::vector<NoiseSample>& samples)
{
  const auto shareBelow = [&](double thickness)
  {
    const auto count = std::count_if(samples.begin(), samples.end(),
      [&](const NoiseSample& sample) { return sample.thickness < thickness; });
    return static_cast<double>(count) / static_cast<double>(samples.size());
  };
  if (shareBelow(0.1) > 0.1 && shareBelow(0.25) < 0.75)
  {
    samples.erase(std::remove_if(samples.begin(), samples.end(),
                    [](const NoiseSample& sample) { return sample.thickness > 0.18; }),
      samples.end());
  }
}

} // namespace

DenoisingPlan planDenoising(std::vector<NoiseSample> samples, Index sites, double givenNoise)
{
  DenoisingPlan plan{ givenNoise };
  if (samples.empty())
  {
    if (sites > 0)
    {
      plan.warnings.push_back(text("There are ", sites,
        " distinct points, too few to tell noise from shape, so "
        "none has moved. It takes more than ",
        patchNeighbors, "."));
    }
    return plan;
  }
  dropFoliage(samples);
  const double fine = medianOf(samples, &NoiseSample::fineResidual);
  const double coarse = medianOf(samples, &NoiseSample::residual);
  const double radius = medianOf(samples, &NoiseSample::radius);
  const double thickness = medianOf(samples, &NoiseSample::thickness);
  const double spacing = radius * std::sqrt(M_PI / patchNeighbors);

  // Noise leaves the same residual at both sizes of patch, and shape a growing one.
  plan.isThin = coarse > 2 * fine && fine < radius / 8;
  plan.thicknessOfVolume = static_cast<float>(std::max(usualThicknessOfVolume, 1.25 * thickness));
  if (givenNoise == 0)
  {
    // A small volume is mostly boundary, and so looks thinner.
    const bool isVolume =
      !plan.isThin && thickness > (sites < 2000 ? 0.25 : usualThicknessOfVolume);
    const bool isLattice = thickness > 0.12 && medianOf(samples, &NoiseSample::tie) < 1e-3;
    // The factors undo the measured bias of each residual.
    const double estimate = plan.isThin ? 1.1 * fine : coarse * (1 + 30 * std::pow(thickness, 4));
    const bool isClean = estimate < (plan.isThin ? 0.03 : 0.003) * spacing;
    plan.noise = isVolume || isLattice || isClean ? 0 : estimate;
    if (isVolume)
    {
      plan.warnings.push_back(
        text("The points seem to fill a volume, so none has moved. If they sample a surface, "
             "its noise exceeds two point spacings: set Noise, or use Halvix Point Smoother."));
    }
  }
  else if (givenNoise > 10 * spacing)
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
