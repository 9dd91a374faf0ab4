// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Spatial/SiteCloud.h"

namespace halvix::spatial
{

/// Copies of other subdomains' sites that could be neighbours of one subdomain's own sites.
template <class Real>
struct GhostSites
{
  SiteTree<Real> tree;

  /// The subdomain that owns each range of the tree's input points, and each point's index there.
  std::vector<CommunicationPlan::Run> arrivals;
  Buffer<Local> indicesInOwner;
};

/// Each border site queries the subdomains within its search radius for their nearest sites. A
/// subdomain returns at most `neighbors` sites for a query, however large the radius, and sends no
/// site twice to the same subdomain.
template <class Real>
std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>& cloud,
  const PerSubdomain<Slot>& borders, const PerSubdomain<DistanceKey>& radii, int neighbors);

/// Plans the halo exchange of only those ghost sites that the border rows have edges to.
template <class Real>
HaloPlan planHalo(const SiteCloud<Real>& cloud, const std::vector<GhostSites<Real>>& ghosts,
  const std::vector<SlicedEllpack>& borderRows);

} // namespace halvix::spatial
