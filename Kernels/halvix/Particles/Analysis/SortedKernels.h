// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/SubdomainView.h"
#include "halvix/Primitives/Histogram.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::particles
{

template <class Real>
struct ListPositions
{
  Positions<Real> positions;
  std::array<bool, 3> thick;
  Triple<Real>* listed;

  HALVIX_PORTABLE void operator()(Index slot) const
  {
    const Triple<Real> point = positions.stored(slot);
    listed[slot] = isFinite(point)
      ? Triple<Real>{ thick[0] ? point.x : 0, thick[1] ? point.y : 0, thick[2] ? point.z : 0 }
      : point;
  }
};

/// For each point: copies its site's value.
template <class Word>
struct SpreadToPoints
{
  const Local* siteOfPoint;
  const Word* atSites;
  Word none;
  Word* atPoints;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    atPoints[point] = siteOfPoint[point] == spatial::noSite ? none : atSites[siteOfPoint[point]];
  }
};

/// For each site: counts its points by the next digit of a value that is not negative, if the
/// digits before are `prefix`.
template <class Real>
struct CountDigits
{
  static constexpr Histogram::Rule rule = Histogram::Rule::Add;
  static constexpr int bits = 11;

  const spatial::Site<Real>* sites;
  const Real* values;
  std::uint64_t prefix;
  int shift;

  HALVIX_PORTABLE void operator()(Index site, const Histogram& counts) const
  {
    if (const std::uint64_t digits = std::uint64_t{ bitsOf(values[site]) } >> shift;
        digits >> bits == prefix)
    {
      counts.add(static_cast<Index>(digits % (1 << bits)), sites[site].tag);
    }
  }
};

} // namespace halvix::particles
