// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/GhostSites.h"

namespace halvix::spatial
{

/// The distance from each site to its `rank`-th nearest other point or periodic image, or infinity
/// if there are too few. Without `countsCopies`, coincident points count as one. The sites' tags
/// must be their numbers of points. All ranks call this.
template <class Real>
PerSubdomain<Real> distancesToNearest(const SiteCloud<Real>& cloud, const Periods& periods,
  int rank, bool countsCopies, double progress);

/// The visitor of a search for the `rank` nearest own sites.
template <class Real>
struct WriteDistance
{
  SearchTrees<Real> trees;
  Space space;
  int rank;
  bool countsCopies;

  /// Holds enough of a site's own images, or is infinite.
  double largestSquare;
  Real* distances;

  /// As in WriteRows.
  DistanceKey* radii = nullptr;
  Box subdomainBox{};

  HALVIX_PORTABLE void operator()(Index /*row*/, Local site, Nearest<Real>& nearest) const
  {
    const Vector position = vectorOf(nearest.probe().query());
    Index found = countsCopies ? trees.own.sites[site].tag - 1 : 0;
    int place = 0;
    for (; found < rank && place < nearest.size(); ++place)
    {
      found += countsCopies ? nearest.at(place).tag : 1;
    }
    double squared = found < rank ? largestSquare
      : place > 0                 ? squaredLength(nearest.offset(place - 1))
                                  : 0;
    const bool hasImages = space.hasImagesWithin(position, std::sqrt(squared));
    if (hasImages)
    {
      LeastSquares least(rank + 1, std::min(squared, largestSquare), countsCopies);
      least.search(trees.own, space, position);
      least.search(trees.ghosts, space, position);
      squared = least.bound();
    }
    distances[site] = static_cast<Real>(std::sqrt(squared));
    if (radii)
    {
      const DistanceKey key = squared < infinity ? distanceKeyOf(squared) : anyDistance;
      radii[site] =
        !hasImages && key < keyToBoundary(subdomainBox, position) ? interiorMarker : key;
    }
  }
};

template <class Real>
using FindDistances = Search<Real, WriteDistance<Real>>;

} // namespace halvix::spatial
