// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/NeighborGraph.h"

namespace halvix::smoothing
{

/// Adds `edges` and `farEnds` to `smoothed`, whose positions must be final. All ranks call this.
template <class Real>
void addLines(const spatial::SiteCloud<Real>& cloud, spatial::NeighborGraph& graph,
  const std::vector<PointSource>& sources, std::vector<SmoothedPoints>& smoothed);

} // namespace halvix::smoothing
