// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Review.h"

#include "halvix/Core/Errors.h"
#include "halvix/Smoothing/Steps.h"

namespace halvix::smoothing
{

bool mayBeInDegrees(const Box& bounds)
{
  const double longitude = std::max(bounds.high[0], -bounds.low[0]);
  const double latitude = std::max(bounds.high[1], -bounds.low[1]);
  return longitude <= 360 && latitude <= 90 &&
    std::max(longitude, latitude) > 2 * widthInXy(bounds) &&
    sideOf(bounds, 2) > 10 * widthInXy(bounds);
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
      widthInXy(bounds), ", against ", sideOf(bounds, 2),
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
      ". If they are outliers, remove them first, with Halvix Outliers. Otherwise set "
      "MaximumDisplacement to the size of "
      "the noise."));
  }
  return warnings;
}

} // namespace halvix::smoothing
