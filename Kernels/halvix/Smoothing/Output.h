// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::smoothing
{

/// The positions of each source, in its own precision.
template <class Real>
std::vector<SmoothedPoints> download(const Subdomains& subdomains,
  PerSubdomain<spatial::Point<Real>> points, const std::vector<PointSource>& sources);

/// The same for points that have not moved.
std::vector<SmoothedPoints> copyInput(const std::vector<PointSource>& sources, Progress& progress);

/// What compares the result with the input: puts back the points that are not finite, draws in
/// those that went too far, and gives the displacements.
void compareWithInput(const PointSource& source, const SmoothingParameters& parameters,
  SmoothedPoints& smoothed, Progress& progress);

} // namespace halvix::smoothing
