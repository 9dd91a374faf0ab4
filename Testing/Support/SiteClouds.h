// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Scans.h"

#include "halvix/Spatial/NeighborGraph.h"

namespace halvix::test
{

/// A scan as sites, with an equal slice on each partition.
template <class Real>
spatial::SiteCloud<Real> cloudOf(Team& team, const Scan<Real>& scan)
{
  PerSubdomain<Triple<Real>> points;
  for (int local = 0; local < team.size(); ++local)
  {
    const Scan<Real> slice(scan.begin() + scan.size() * local / team.size(),
      scan.begin() + scan.size() * (local + 1) / team.size());
    const auto count = static_cast<Index>(3 * slice.size());
    const std::vector<Real> coordinates(reinterpret_cast<const Real*>(slice.data()),
      reinterpret_cast<const Real*>(slice.data()) + count);
    points.push_back(team[local].copyOf(coordinates).template as<Triple<Real>>());
  }
  return { Blocks(team, team.size()), std::move(points) };
}

} // namespace halvix::test
