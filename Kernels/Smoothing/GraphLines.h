#pragma once

#include "halvix/Neighbors/Graph.h"
#include "halvix/Smoothing/PointSmoother.h"

namespace halvix::smoothing
{

/// Gives each source, which has its final positions, its edges and far ends. All ranks call this.
template <class Real>
void addLines(const neighbors::SiteCloud<Real>& cloud, neighbors::Graph& graph,
  const std::vector<PointSource>& sources, std::vector<SmoothedPoints>& smoothed);

} // namespace halvix::smoothing
