// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/NeighborGraph.h"

#include <optional>
#include <string>

/// The steps of a run that come before and after those of the Stepper.
namespace halvix::smoothing
{

constexpr const char* waysToFit = "Use more GPUs or ranks.";

// These throw BadInput.
void validate(const std::vector<PointSource>& sources);
void validate(const SmoothingParameters& parameters);
void validateSpan(double longestSide);

/// Whether floats hold the coordinates of all ranks exactly.
bool fitInFloats(const Team& team, const std::vector<PointSource>& sources);

/// Uploads the points, and builds their trees. `ghostFlags` is as for uploadFlags().
template <class Real>
spatial::SiteCloud<Real> sortPoints(Team& team, const std::vector<PointSource>& sources,
  const std::vector<ArrayView>& ghostFlags = {});

/// Whether x and y look like longitude and latitude, with heights that span a far larger range.
bool mayBeInDegrees(const Box& bounds);

/// Returns a warning if lambda and mu would amplify some spatial frequency.
std::optional<std::string> amplificationWarning(const SmoothingParameters& parameters);

/// Gives each source its part of the downloaded positions, in that source's precision.
std::vector<SmoothedPoints> splitBySource(
  const Array& positions, const std::vector<PointSource>& sources, Progress& progress);

/// Copies the input positions to the output, for a run in which no point moves.
std::vector<SmoothedPoints> copyInput(const std::vector<PointSource>& sources, Progress& progress);

struct Comparison
{
  double maximumDisplacement;
  bool generateDisplacements;

  /// Whether a result of NaN marks a point that took no part.
  bool restoresNan = false;
};

/// Does the steps that need the input positions again: restores the points that took no part,
/// enforces the maximum displacement, and computes the displacements.
void compareWithInput(const std::vector<PointSource>& sources, const Comparison& comparison,
  std::vector<SmoothedPoints>& smoothed, Progress& progress);

/// Adds `edges` and `farEnds` to `smoothed`, whose positions must be final. All ranks call this.
template <class Real>
void addLines(const spatial::SiteCloud<Real>& cloud, spatial::NeighborGraph& graph,
  const std::vector<PointSource>& sources, std::vector<SmoothedPoints>& smoothed);

/// A copy of the values in host memory.
Array converted(const ArrayView& given, ScalarType type, Progress& progress);

} // namespace halvix::smoothing
