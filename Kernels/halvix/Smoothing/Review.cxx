// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Review.h"

#include "halvix/Comm/AllReduce.h"

namespace halvix::smoothing
{
namespace
{

double widthInXy(const Box& bounds)
{
  return std::max(bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1]);
}

/// Whether x and y look like longitude and latitude, with heights that span a far larger range.
bool mayBeInDegrees(const Box& bounds)
{
  const double longitude = std::max(bounds.high[0], -bounds.low[0]);
  const double latitude = std::max(bounds.high[1], -bounds.low[1]);
  return longitude <= 360 && latitude <= 90 &&
    std::max(longitude, latitude) > 2 * widthInXy(bounds) &&
    bounds.high[2] - bounds.low[2] > 10 * widthInXy(bounds);
}

// The thresholds lie above what clean and noisy surfaces give: under 1% of the sites collapsed,
// under 35% loosely collapsed, and almost none amid collapsed neighbours.
std::vector<std::string> warningsOf(const Review& review, const Box& bounds)
{
  const auto percent = [&](Index count)
  { return 100 * static_cast<double>(count) / static_cast<double>(review.sites); };
  if (mayBeInDegrees(bounds) && percent(review.movedSideways) > 10)
  {
    return { text(review.movedSideways, " of ", review.sites,
      " points moved by many spacings in X "
      "and Y, where the cloud spans ",
      widthInXy(bounds), ", against ", bounds.high[2] - bounds.low[2],
      " in Z. If X and Y are degrees, project them first, or scale "
      "them to the unit of Z with Transform.") };
  }
  std::vector<std::string> warnings;
  if ((review.collapsed >= 10 && percent(review.collapsed) > 2) ||
    (review.amidCollapsed >= 20 && percent(review.amidCollapsed) > 0.05) ||
    percent(review.looselyCollapsed) > 60)
  {
    const Vector sides = vectorOf(bounds.high) - vectorOf(bounds.low);
    const double others = sides.x + sides.y + sides.z - longestSideOf(bounds);
    warnings.push_back(text("About ",
      percent(review.looselyCollapsed) > 60 ? review.looselyCollapsed : review.collapsed, " of ",
      review.sites,
      " points belong to parts that have shrunk or collapsed, being only a few point spacings "
      "thick. Set MaximumDisplacement to the size of the noise, lower Iterations, or pin those "
      "parts.",
      longestSideOf(bounds) > 50 * others
        ? " If the axes have different units, such as degrees and metres, give them one first."
        : ""));
  }
  if (percent(review.movedFar) > 0.2)
  {
    warnings.push_back(text(review.movedFar, " of ", review.sites, " points moved by more than ",
      ReviewMotions::manySpacings, " point spacings, and one by ", std::round(review.farthest),
      ". If they are outliers, remove them first. Otherwise set MaximumDisplacement to the size of "
      "the noise."));
  }
  return warnings;
}

} // namespace

template <class Real>
std::vector<std::string> review(const spatial::SiteCloud<Real>& cloud,
  spatial::NeighborGraph& graph, const PerSubdomain<spatial::Site<Real>>& starts,
  const PerSubdomain<spatial::Site<Real>>& ends, const SmoothingParameters& parameters)
{
  const Subdomains& subdomains = cloud.subdomains();
  const Box bounds = cloud.bounds();
  const double scale =
    std::min<double>(1 / longestSideOf(bounds), std::numeric_limits<Real>::max());
  const auto limit = static_cast<float>(parameters.maximumDisplacement > 0
      ? std::min(parameters.maximumDisplacement * scale, 1e9)
      : 1e9);
  const auto sideways = static_cast<float>(0.03 * widthInXy(bounds) * scale);
  const PerSubdomain<Motion> motions = subdomains.allocate<Motion>(graph.sizes);
  // On leaving the scope, even by an exception, waits for halo copies that still use the buffers.
  const std::shared_ptr<void> drain(nullptr, [&](void* /*unused*/) { subdomains.drain(); });
  const auto exchange = [&](const auto& values)
  {
    if (graph.halo)
    {
      graph.halo->exchange(values);
    }
  };
  const auto forEachRow = [&](const auto& kernelFor)
  {
    for (int local = 0; local < subdomains.size(); ++local)
    {
      for (const SlicedEllpack* const rows : { &graph.inner[local], &graph.border[local] })
      {
        launch(subdomains[local], rows->count, kernelFor(rows->viewOn(subdomains[local]), local));
      }
    }
    exchange(motions);
  };
  exchange(starts);
  exchange(ends);
  forEachRow(
    [&](const EllpackView& rows, int local)
    {
      return FindMotions<Real>{ rows, subdomains.address(starts, local),
        subdomains.address(ends, local), static_cast<Real>(scale), limit, sideways,
        subdomains.address(motions, local) };
    });
  forEachRow(
    [&](const EllpackView& rows, int local) {
      return FindCollapsed{ rows, subdomains.address(motions, local) };
    });
  AllReduce<Review> total(subdomains);
  for (int local = 0; local < subdomains.size(); ++local)
  {
    const SlicedEllpack& inner = graph.inner[local];
    const SlicedEllpack& border = graph.border[local];
    total.reduce(local, inner.count + border.count,
      ReviewMotions{ inner.viewOn(subdomains[local]), border.viewOn(subdomains[local]), inner.count,
        subdomains.address(motions, local) });
  }
  return warningsOf(total.read(), bounds);
}

template std::vector<std::string> review(const spatial::SiteCloud<float>&, spatial::NeighborGraph&,
  const PerSubdomain<spatial::Site<float>>&, const PerSubdomain<spatial::Site<float>>&,
  const SmoothingParameters&);
template std::vector<std::string> review(const spatial::SiteCloud<double>&, spatial::NeighborGraph&,
  const PerSubdomain<spatial::Site<double>>&, const PerSubdomain<spatial::Site<double>>&,
  const SmoothingParameters&);

} // namespace halvix::smoothing
