// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/NeighborGraph.h"

namespace halvix::smoothing
{

/// Returns the smoothed points, on the subdomains where they started. `pinned` has a byte for each
/// point, or is empty on all ranks. `warnings` gets the result of review(). All ranks call this.
template <class Real>
PerSubdomain<Triple<Real>> takeSteps(const spatial::SiteCloud<Real>& cloud,
  spatial::NeighborGraph& graph, PerSubdomain<std::uint8_t> pinned,
  const SmoothingParameters& parameters, double progress, std::vector<std::string>& warnings);

} // namespace halvix::smoothing
