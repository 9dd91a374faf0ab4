// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Spatial/NeighborGraph.h"

namespace halvix::smoothing
{

/// Gives each source, which has its final positions, its edges and far ends. All ranks call this.
template <class Real>
void addLines(const spatial::SiteCloud<Real>& cloud, spatial::NeighborGraph& graph,
  const std::vector<PointSource>& sources, std::vector<SmoothedPoints>& smoothed);

} // namespace halvix::smoothing
