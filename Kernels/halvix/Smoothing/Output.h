// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/Sites.h"

namespace halvix::smoothing
{

/// Downloads the positions of each source, in that source's precision. Unless `isFinal` is set,
/// they go to host memory, for the steps that follow there.
template <class Real>
std::vector<SmoothedPoints> download(const Subdomains& subdomains,
  PerSubdomain<Triple<Real>> points, const std::vector<PointSource>& sources, bool isFinal);

/// Copies the input positions to the output, for a run in which no point moves.
std::vector<SmoothedPoints> copyInput(const std::vector<PointSource>& sources, Progress& progress);

/// Does the steps that need the input positions again: restores the points that are not finite,
/// enforces the maximum displacement, and computes the displacements.
void compareWithInput(const PointSource& source, const SmoothingParameters& parameters,
  SmoothedPoints& smoothed, Progress& progress);

} // namespace halvix::smoothing
