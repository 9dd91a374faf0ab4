// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/SitePoints.h"

#include "halvix/Primitives/RadixSort.h"
#include "halvix/Primitives/Selection.h"

namespace halvix::spatial
{

SitePoints::SitePoints(Partition& partition, const Buffer<Local>& siteOfPoint, Index siteCount)
  : points(partition.allocate<Slot>(siteOfPoint.size()))
  , sites(partition.allocate<Slot>(siteOfPoint.size()))
{
  launch(partition, points.size(),
    PairWithSite{ partition.address(siteOfPoint), static_cast<Slot>(siteCount),
      partition.address(sites), partition.address(points) });
  sortPairs(partition, sites, points, bitsFor(siteCount + 1));
  starts =
    Selection(partition, points.size() + 1, StartsSite{ partition.address(sites), points.size() })
      .list();
}

} // namespace halvix::spatial
