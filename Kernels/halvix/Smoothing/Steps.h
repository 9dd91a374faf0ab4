// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/NeighborGraph.h"

#include <optional>
#include <string>

/// The steps of a run that come before and after those of the Stepper.
namespace halvix::smoothing
{

// These throw BadInput.
void validate(const std::vector<PointSource>& sources, const SmoothingParameters& parameters);
void validateSpan(double longestSide);

/// Returns a warning if lambda and mu would amplify some spatial frequency.
std::optional<std::string> amplificationWarning(const SmoothingParameters& parameters);

/// Gives each source its part of the downloaded positions, in that source's precision.
std::vector<SmoothedPoints> splitBySource(
  const Array& positions, const std::vector<PointSource>& sources, Progress& progress);

/// Copies the input positions to the output, for a run in which no point moves.
std::vector<SmoothedPoints> copyInput(const std::vector<PointSource>& sources, Progress& progress);

/// Does the steps that need the input positions again: restores the points that are not finite,
/// enforces the maximum displacement, and computes the displacements.
void compareWithInput(const std::vector<PointSource>& sources,
  const SmoothingParameters& parameters, std::vector<SmoothedPoints>& smoothed, Progress& progress);

/// Adds `edges` and `farEnds` to `smoothed`, whose positions must be final. All ranks call this.
template <class Real>
void addLines(const spatial::SiteCloud<Real>& cloud, spatial::NeighborGraph& graph,
  const std::vector<PointSource>& sources, std::vector<SmoothedPoints>& smoothed);

/// A copy of the values in host memory.
Array converted(const ArrayView& given, ScalarType type, Progress& progress);

} // namespace halvix::smoothing
