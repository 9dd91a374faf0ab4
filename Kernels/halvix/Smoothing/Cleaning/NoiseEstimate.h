// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/Cleaning/DenoisingKernels.h"

#include <string>
#include <vector>

namespace halvix::cleaning
{

/// How a cloud is to be denoised.
struct DenoisingPlan
{
  double noise = 0;
  int rounds = 0;
  bool isThin = false;
  float thicknessOfVolume = 0;
  std::vector<std::string> warnings{};
};

/// The plan does not depend on the samples' order. `givenNoise` is 0 to estimate the noise.
DenoisingPlan planDenoising(std::vector<NoiseSample> samples, Index sites, double givenNoise);

} // namespace halvix::cleaning
