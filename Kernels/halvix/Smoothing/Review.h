// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/NeighborGraph.h"

namespace halvix::smoothing
{

/// Returns warnings about collapsed parts and points that moved by many spacings. `starts` and
/// `ends` must have room for the ghosts. All ranks call this, and get the same warnings.
template <class Real>
std::vector<std::string> review(const spatial::SiteCloud<Real>& cloud,
  spatial::NeighborGraph& graph, const PerSubdomain<spatial::Site<Real>>& starts,
  const PerSubdomain<spatial::Site<Real>>& ends, const SmoothingParameters& parameters);

} // namespace halvix::smoothing
