// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Spatial/SiteCloud.h"

namespace halvix::spatial
{

/// The sites of other subdomains that could be neighbours of one subdomain's.
template <class Real>
struct GhostSites
{
  SiteTree<Real> tree;

  /// Whose the tree's points are, and their numbers there.
  std::vector<Redistribution::Arrival> arrivals;
  Buffer<Local> numbersAtHome;
};

/// Each border site asks the subdomains within its reach for their nearest. So a subdomain gets at
/// most `neighbors` sites for each query, however far that reaches, and each of them once.
template <class Real>
std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>& cloud,
  const PerSubdomain<Slot>& borders, const PerSubdomain<DistanceKey>& reaches, int neighbors);

/// The routes of the ghosts that the border rows name.
template <class Real>
HaloPlan planHalo(const SiteCloud<Real>& cloud, const std::vector<GhostSites<Real>>& ghosts,
  const std::vector<SlicedEllpack>& borderRows);

} // namespace halvix::spatial
