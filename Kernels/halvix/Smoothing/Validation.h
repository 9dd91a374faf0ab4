// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"

#include <optional>
#include <string>

namespace halvix::smoothing
{

// These throw BadInput.
void validate(const std::vector<PointSource>& sources);
void validate(const SmoothingParameters& parameters);
void validateSpan(double longestSide);

/// Returns a warning if lambda and mu would amplify some spatial frequency.
std::optional<std::string> amplificationWarning(const SmoothingParameters& parameters);

} // namespace halvix::smoothing
