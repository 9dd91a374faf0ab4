// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/SiteCloud.h"
#include "halvix/Spatial/Within.h"

namespace halvix::spatial
{

/// Stored in place of the search radius of a site whose search stays inside its subdomain.
constexpr DistanceKey interiorMarker = -1;

struct IsBorderSite
{
  const DistanceKey* radii;

  HALVIX_PORTABLE bool operator()(Index site) const { return radii[site] != interiorMarker; }
};

/// Copies of other subdomains' sites, with their tags, that could be neighbours of one subdomain's
/// own sites. They are never shifted by a period.
template <class Real>
struct GhostSites
{
  SiteTree<Real> tree;

  /// The subdomain that owns each range of the tree's input points, and each point's index there.
  std::vector<CommunicationPlan::Run> arrivals;
  Buffer<Local> indicesInOwner;
};

/// Each border site queries the subdomains within its search radius for their nearest sites. A
/// subdomain returns about `neighbors` sites for a query, however large the radius, and sends no
/// site twice to the same subdomain.
template <class Real>
std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>& cloud, const Periods& periods,
  const PerSubdomain<Slot>& borders, const PerSubdomain<DistanceKey>& radii, int neighbors);

/// The sites within `radius` of a subdomain's bounds. If there are `names`, a site's name takes the
/// place of its index in its owner.
template <class Real>
std::vector<GhostSites<Real>> ghostSitesWithin(const SiteCloud<Real>& cloud, const Periods& periods,
  double radius, const PerSubdomain<Local>& names = {});

/// Plans the exchange from indicesInOwner to `elementsOn(local)`, which has one for each ghost
/// site, or noSite for a ghost that is not needed.
template <class Real>
HaloPlan planHalo(const Subdomains& subdomains, const std::vector<GhostSites<Real>>& ghosts,
  const std::function<std::vector<Local>(int)>& elementsOn);

} // namespace halvix::spatial
