#pragma once

#include "halvix/Neighbors/Graph.h"
#include "halvix/Smoothing/PointSmoother.h"

namespace halvix::smoothing
{

/// Returns the smoothed points, on the pieces where they started. `pinned` has a byte for each of
/// them, or no buffers on any rank. `warnings` gets those of review(). All ranks call this.
template <class Real>
Spread<neighbors::Point<Real>> takeSteps(const neighbors::SiteCloud<Real>& cloud,
  neighbors::Graph& graph, Spread<std::uint8_t> pinned, const SmoothingParameters& parameters,
  double progress, std::vector<std::string>& warnings);

} // namespace halvix::smoothing
