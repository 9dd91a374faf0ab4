// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Bulk.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Particles/ParticlesToGrid.h"

#include <iomanip>
#include <numeric>

namespace halvix::particles
{
namespace
{

constexpr int histogramBins = CountAlongAxes<float>::bins;

/// The range of bins that holds the bulk of the particles: all but 5% at each end, extended over
/// nearby occupied bins that no wide gap separates from the range.
std::pair<int, int> binsOfBulk(const Histogram::Entry* counts)
{
  const Histogram::Entry spared =
    std::accumulate(counts, counts + histogramBins, Histogram::Entry{}) / 20;
  const auto trimmedFrom = [&](int bin, int step)
  {
    for (Histogram::Entry passed = counts[bin]; passed <= std::max<Histogram::Entry>(spared, 1) &&
         bin + step >= 0 && bin + step < histogramBins;
         passed += counts[bin])
    {
      bin += step;
    }
    return bin;
  };
  int first = trimmedFrom(0, 1);
  int last = std::max(first, trimmedFrom(histogramBins - 1, -1));
  const int width = last + 1 - first;
  const int widestGap = width / 2 + 1;
  for (int bin = last + 1, end = std::min(histogramBins, bin + 5 * width);
       bin < end && bin - last <= widestGap; ++bin)
  {
    last = counts[bin] > 0 ? bin : last;
  }
  for (int bin = first - 1, end = std::max(-1, bin - 5 * width);
       bin > end && first - bin <= widestGap; --bin)
  {
    first = counts[bin] > 0 ? bin : first;
  }
  return { first, last };
}

/// Shrinks a box to exclude the outliers that a histogram along each axis shows, on the axes on
/// which fewer than `widest` remain.
Box narrowedToBulk(const Cloud& cloud, Box box, int widest)
{
  Point perBin{};
  for (int axis = 0; axis < 3; ++axis)
  {
    const double side = sideOf(box, axis);
    perBin[axis] = std::isfinite(histogramBins / side) ? histogramBins / side : 0;
  }
  const std::vector<Histogram::Entry> counts = withReal(cloud.positionType(),
    [&](auto zero)
    {
      using Kernel = CountAlongAxes<decltype(zero)>;
      return allReduceHistogram(cloud.subdomains(), Index{ 3 } * histogramBins,
        [&](int subdomain)
        {
          return Task<Kernel>{ { cloud.positions<decltype(zero)>(subdomain), box, perBin },
            cloud.items()[subdomain] };
        });
    });
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto [first, last] = binsOfBulk(&counts[Index{ axis } * histogramBins]);
    if (perBin[axis] > 0 && last + 1 - first < widest)
    {
      box.high[axis] = box.low[axis] + (last + 1) / perBin[axis];
      box.low[axis] += first / perBin[axis];
    }
  }
  return box;
}

} // namespace

std::optional<Box> bulkOf(const Cloud& cloud, const PositionStats& stats)
{
  // Among fewer particles, wide gaps occur by chance.
  constexpr Index fewestParticles = 50;
  constexpr int mostZooms = 16;
  Box bulk = stats.bounds;
  for (int zoom = 0; zoom < mostZooms && stats.finite >= fewestParticles; ++zoom)
  {
    const Box narrowed = narrowedToBulk(cloud, bulk, histogramBins / 2);
    // Coplanar particles would narrow for ever along their normal, so flat axes do not count.
    const Box flat = flattened(narrowed, 0);
    bool hasNarrowed = false;
    for (int axis = 0; axis < 3; ++axis)
    {
      hasNarrowed |=
        sideOf(narrowed, axis) < sideOf(bulk, axis) && sideOf(flattened(bulk, 0), axis) > 0;
    }
    bulk = hasNarrowed ? narrowed : flat;
    if (hasNarrowed)
    {
      continue;
    }
    const double longest = longestSideOf(bulk);
    const Box& all = stats.bounds;
    double stretch = 1;
    for (int axis = 0; axis < 3 && zoom > 0; ++axis)
    {
      stretch *= sideOf(flattened(all, 0), axis) > 0 ? sideOf(all, axis) / sideOf(bulk, axis) : 1;
    }
    if (stretch < 6 || longest == 0)
    {
      break;
    }
    return narrowedToBulk(cloud, bulk, histogramBins);
  }
  return std::nullopt;
}

std::string asAdvice(const Box& bulk)
{
  const double margin = longestSideOf(bulk) / 4;
  const int digits = 3 + std::max(0, static_cast<int>(std::log10(magnitudeOf(bulk) / margin)));
  std::string faces;
  for (int axis = 0; axis < 3; ++axis)
  {
    const double growth = sideOf(bulk, axis) > 0 ? margin : 0;
    faces += text(std::setprecision(digits), axis > 0 ? ", " : "", bulk.low[axis] - growth, ", ",
      bulk.high[axis] + growth);
  }
  return faces;
}

} // namespace halvix::particles
