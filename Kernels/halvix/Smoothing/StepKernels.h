// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::smoothing
{

using spatial::noSite;
using spatial::Site;

/// Copies the sites for smoothing, relative to `origin` and with a tag of 0.
template <class Real>
struct StartSites
{
  const Site<Real>* sites;
  Triple<Real> origin;
  Site<Real>* to;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Site<Real> site = sites[index];
    to[index] = { site.x - origin.x, site.y - origin.y, site.z - origin.z, 0 };
  }
};

/// For each point: sets its site's tag to 1 if it is pinned.
template <class Real>
struct PinSites
{
  const std::uint8_t* pinned;
  const Local* siteOfPoint;
  Site<Real>* sites;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if (const Local site = siteOfPoint[point]; pinned[point] && site >= 0)
    {
      atomic::store(&sites[site].tag, 1);
    }
  }
};

/// For each point: reads its site's position. The host later restores points that have no site.
template <class Real>
struct ReadPoints
{
  const Site<Real>* sites;
  const Local* siteOfPoint;
  Triple<Real> origin;
  Triple<Real>* to;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    const Site<Real> site = siteOfPoint[point] == noSite ? Site<Real>{} : sites[siteOfPoint[point]];
    to[point] = { site.x + origin.x, site.y + origin.y, site.z + origin.z };
  }
};

enum class Weight
{
  Gaussian,
  Even,
  Inverse
};

/// For x below this, a few terms of the Taylor series give exp(-x) to about the last bit.
constexpr float endOfSeries = 1.0F / 32;

template <class Real>
HALVIX_PORTABLE Real gaussianBySeries(Real x)
{
  Real sum = Real(-1) / 6;
  if constexpr (sizeof(Real) == 8)
  {
    sum = std::fma(
      std::fma(std::fma(std::fma(-1.0 / 5040, x, 1.0 / 720), x, -1.0 / 120), x, 1.0 / 24), x, sum);
  }
  return std::fma(std::fma(std::fma(sum, x, Real(0.5)), x, Real(-1)), x, Real(1));
}

/// The weighted sum of the offsets from a site to its neighbours, and the sum of the weights.
template <class Real>
struct WeightedSum
{
  Real x = 0;
  Real y = 0;
  Real z = 0;
  Real weight = 0;
};

/// For each row: moves its site by `factor` of the way to the weighted mean of its neighbours.
template <class Real, Weight kind>
struct Step
{
  EllpackView rows;
  const Site<Real>* from;
  Site<Real>* to;
  Real factor;

  /// One over the longest side of the input's bounds.
  Real scale;

  [[nodiscard]] HALVIX_PORTABLE Real squaredDistance(Real x, Real y, Real z) const
  {
    x *= scale;
    y *= scale;
    z *= scale;
    return std::fma(z, z, std::fma(y, y, x * x));
  }

  /// The weight of a neighbour. A Gaussian weight is valid only where isNear() holds.
  static HALVIX_PORTABLE Real nearWeight(Real squared)
  {
    if constexpr (kind == Weight::Gaussian)
    {
      return gaussianBySeries(squared);
    }
    return kind == Weight::Even ? 1 : 1 / (squared + Real(1e-8));
  }

  static HALVIX_PORTABLE bool isNear(Real squared)
  {
    return kind != Weight::Gaussian || squared < endOfSeries;
  }

  HALVIX_PORTABLE void add(
    const Site<Real>& site, const Site<Real>& neighbor, WeightedSum<Real>& sum) const
  {
    const Real x = neighbor.x - site.x;
    const Real y = neighbor.y - site.y;
    const Real z = neighbor.z - site.z;
    const Real squared = squaredDistance(x, y, z);
    const Real weight = isNear(squared) ? nearWeight(squared) : std::exp(-squared);
    sum = { std::fma(weight, x, sum.x), std::fma(weight, y, sum.y), std::fma(weight, z, sum.z),
      sum.weight + weight };
  }

  /// A pinned site stays in place. So does a site with no neighbour, whose result is not finite.
  [[nodiscard]] HALVIX_PORTABLE Site<Real> moved(
    const Site<Real>& site, const WeightedSum<Real>& sum) const
  {
    const Real gain = factor / sum.weight;
    const Site<Real> next{ std::fma(gain, sum.x, site.x), std::fma(gain, sum.y, site.y),
      std::fma(gain, sum.z, site.z), 0 };
    return site.tag == 0 && isFinite(next) ? next : site;
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Local index = rows.vertexOf(row);
    const Site<Real> site = from[index];
    WeightedSum<Real> sum;
    rows.forEachIn(row, [&](Local neighbor) { add(site, from[neighbor], sum); });
    to[index] = moved(site, sum);
  }
};

} // namespace halvix::smoothing
