#pragma once

#include "halvix/Neighbors/Graph.h"
#include "halvix/Smoothing/PointSmoother.h"

namespace halvix::smoothing
{

/// Warnings of parts that collapsed, and of points that moved by many spacings. `starts` and `ends`
/// have room for the guests. All ranks call this, and get the same.
template <class Real>
std::vector<std::string> review(const neighbors::SiteCloud<Real>& cloud, neighbors::Graph& graph,
  const Spread<neighbors::Site<Real>>& starts, const Spread<neighbors::Site<Real>>& ends,
  const SmoothingParameters& parameters);

} // namespace halvix::smoothing
