// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::cleaning
{

using spatial::Site;

template <class Real>
HALVIX_PORTABLE Real largestComponentOf(const Triple<Real>& vector)
{
  return std::max(std::abs(vector.x), std::max(std::abs(vector.y), std::abs(vector.z)));
}

template <class Real>
HALVIX_PORTABLE Triple<float> inFloats(const Triple<Real>& vector)
{
  return { static_cast<float>(vector.x), static_cast<float>(vector.y),
    static_cast<float>(vector.z) };
}

/// Stands in for a site's index where the result must not depend on the subdomains.
template <class Real>
HALVIX_PORTABLE std::uint32_t hashOf(const Site<Real>& site)
{
  return static_cast<std::uint32_t>(
    mixBits(mixBits(mixBits(bitsOf(site.x)) + bitsOf(site.y)) + bitsOf(site.z)));
}

/// Measures offsets from a site in a unit of about its neighbourhood's radius, so that no unit of
/// length makes their powers overflow. Positions are halved first, for the same reason.
template <class Real>
class LocalFrame
{
public:
  HALVIX_PORTABLE LocalFrame(const Site<Real>& origin, const Site<Real>& farthest)
    : start_(origin.position() * Real{ -0.5 })
    , halfUnit_(
        std::max(largestComponentOf(halfOffsetTo(farthest)), std::numeric_limits<Real>::min()))
    , scale_(1 / halfUnit_)
  {
  }

  [[nodiscard]] HALVIX_PORTABLE Triple<Real> offsetTo(const Site<Real>& site) const
  {
    return halfOffsetTo(site) * scale_;
  }

  /// In the unit of the coordinates.
  [[nodiscard]] HALVIX_PORTABLE Real trueLength(Real length) const
  {
    return std::min(2 * length * halfUnit_, std::numeric_limits<Real>::max());
  }

private:
  [[nodiscard]] HALVIX_PORTABLE Triple<Real> halfOffsetTo(const Site<Real>& site) const
  {
    return site.position() * Real{ 0.5 } + start_;
  }

  Triple<Real> start_;
  Real halfUnit_;
  Real scale_;
};

/// What a kernel sees of a scan: for each row, a site and its nearest others, nearest first.
template <class Real>
struct Neighborhoods
{
  EllpackView rows;

  /// A subdomain's own sites, and then its ghosts. The tags are their numbers of points.
  const Site<Real>* sites;

  /// The rows may be longer.
  int neighbors;

  template <class Visit>
  HALVIX_PORTABLE void forEachIn(Index row, const Visit& visit) const
  {
    rows.forEachIn(row, neighbors, visit);
  }

  [[nodiscard]] HALVIX_PORTABLE Site<Real> farthestIn(Index row) const
  {
    return sites[rows.lastIn(row, neighbors)];
  }
};

/// For each row: 1 if its last neighbour is only a few steps of the floating-point type away.
template <class Real>
struct FlagRounded
{
  Neighborhoods<Real> around;
  Local* flags;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Triple<Real> own = around.sites[around.rows.vertexOf(row)].position();
    const Real reach = largestComponentOf(around.farthestIn(row).position() - own);
    flags[around.rows.vertexOf(row)] =
      reach > 0 && reach < 3 * std::numeric_limits<Real>::epsilon() * largestComponentOf(own);
  }
};

/// For each point: copies its site's value, or `absent` if it has no site.
template <class T>
struct SpreadToPoints
{
  const T* bySite;
  const Local* siteOfPoint;
  T absent;

  /// For a point that is not finite.
  T notFinite;
  T* byPoint;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    const Local site = siteOfPoint[point];
    const bool isFinite = site != spatial::noSite && site != spatial::ghostNotFinite;
    byPoint[point] = site >= 0 ? bySite[site] : isFinite ? absent : notFinite;
  }
};

/// A sum of integers.
struct Count
{
  Index value = 0;

  HALVIX_PORTABLE void merge(const Count& other) { value += other.value; }
};

/// Counts the values that equal `sought`.
struct CountEqual
{
  using Value = Count;

  const Local* values;
  Local sought;

  HALVIX_PORTABLE void operator()(Index index, Count& count) const
  {
    count.value += values[index] == sought ? 1 : 0;
  }
};

} // namespace halvix::cleaning
