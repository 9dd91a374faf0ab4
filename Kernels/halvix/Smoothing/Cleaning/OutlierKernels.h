// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/ReproducibleSum.h"
#include "halvix/Smoothing/Cleaning/Neighborhoods.h"
#include "halvix/Spatial/Probe.h"

namespace halvix::cleaning
{

/// For each row: the mean distance to the nearest other points, of which a site may have several.
template <class Real>
struct FindMeanDistances
{
  Neighborhoods<Real> around;
  Real* means;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Local own = around.rows.vertexOf(row);
    const Site<Real> site = around.sites[own];
    const spatial::Probe<Real> probe(site.position(), 0);
    const Real share = Real{ 1 } / static_cast<Real>(around.neighbors);
    int found = std::min(static_cast<int>(site.tag) - 1, around.neighbors);
    Real sum = 0;
    around.forEachIn(row,
      [&](Local index)
      {
        const Site<Real> other = around.sites[index];
        const int taken = std::min(static_cast<int>(other.tag), around.neighbors - found);
        sum +=
          taken > 0 ? static_cast<Real>(taken) * share * probe.distanceTo(other.position()) : 0;
        found += taken;
      });
    const Real toMean = static_cast<Real>(around.neighbors) / static_cast<Real>(std::max(found, 1));
    means[own] = std::min(sum * toMean, std::numeric_limits<Real>::max());
  }
};

/// Sums a power of the points' deviations from `centre`.
template <class Real>
struct SumDeviations
{
  struct Value
  {
    ReproducibleSum sum;
    Index points = 0;

    HALVIX_PORTABLE void merge(const Value& other)
    {
      sum.merge(other.sum);
      points += other.points;
    }
  };

  const Site<Real>* sites;
  const Real* means;
  double centre;
  bool squares;

  HALVIX_PORTABLE void operator()(Index site, Value& total) const
  {
    const double deviation = means[site] - centre;
    total.sum.add(static_cast<double>(sites[site].tag) * deviation * (squares ? deviation : 1));
    total.points += sites[site].tag;
  }
};

template <class Real>
struct CountOutliers
{
  using Value = Count;

  const Site<Real>* sites;
  const Real* means;
  double threshold;

  HALVIX_PORTABLE void operator()(Index site, Count& count) const
  {
    count.value += means[site] > threshold ? sites[site].tag : 0;
  }
};

/// The site with the most points, and of several such the least.
template <class Real>
struct FindLargestPile
{
  struct Value
  {
    Index count = 0;
    Vector position{};

    HALVIX_PORTABLE void merge(const Value& other)
    {
      const Vector& at = other.position;
      const bool isLess = at.x != position.x ? at.x < position.x
        : at.y != position.y                 ? at.y < position.y
                                             : at.z < position.z;
      *this = other.count > count || (other.count == count && isLess) ? other : *this;
    }
  };

  const Site<Real>* sites;

  HALVIX_PORTABLE void operator()(Index site, Value& largest) const
  {
    if (sites[site].tag > 1)
    {
      largest.merge({ sites[site].tag, vectorOf(sites[site]) });
    }
  }
};

/// For each point. One that is not finite comes with an infinite mean, and leaves with NaN.
template <class Real>
struct FlagOutliers
{
  Real* means;
  double threshold;
  std::uint8_t* outliers;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    const Real mean = means[point];
    outliers[point] = mean > threshold || std::isinf(mean);
    if (std::isinf(mean))
    {
      means[point] = NAN;
    }
  }
};

} // namespace halvix::cleaning
