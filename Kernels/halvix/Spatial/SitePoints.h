// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/SiteTree.h"

namespace halvix::spatial
{

/// For each point: its key and its value for the sort by site. Points without a site come last.
struct PairWithSite
{
  const Local* siteOfPoint;
  Slot siteCount;
  Slot* sites;
  Slot* points;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    sites[point] = siteOfPoint[point] == noSite ? siteCount : static_cast<Slot>(siteOfPoint[point]);
    points[point] = static_cast<Slot>(point);
  }
};

/// For each place in the sorted points, and one more: whether a site's points start there.
struct StartsSite
{
  const Slot* sites;
  Index count;

  HALVIX_PORTABLE bool operator()(Index place) const
  {
    return place == 0 || place == count || sites[place] != sites[place - 1];
  }
};

/// The points, sorted by site and then by index. Those of site s begin at `starts[s]`.
struct PointsBySite
{
  const Slot* points;
  const Slot* sites;
  const Slot* starts;
};

/// The arrays of a PointsBySite.
struct SitePoints
{
  SitePoints(Partition& partition, const Buffer<Local>& siteOfPoint, Index siteCount);

  [[nodiscard]] PointsBySite viewOn(const Partition& partition) const
  {
    return { partition.address(points), partition.address(sites), partition.address(starts) };
  }

  Buffer<Slot> points;
  Buffer<Slot> sites;
  Buffer<Slot> starts;
};

} // namespace halvix::spatial
