// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/GhostSiteKernels.h"
#include "halvix/Spatial/GhostSites.h"

namespace halvix::spatial
{

/// The edges from each site of a cloud to some of its nearest, in the order of Nearest. It is the
/// same graph however the cloud is divided.
struct NeighborGraph
{
  /// For each subdomain. `inner` has a row for every site, which is empty if `border` has one. Only
  /// the latter name ghosts, so the former can be worked on while the halo travels.
  std::vector<SlicedEllpack> inner;
  std::vector<SlicedEllpack> border;

  /// For each subdomain: its sites and then its ghosts.
  std::vector<Index> sizes;

  /// None for a single subdomain.
  std::optional<HaloPlan> halo;
};

// A rule picks a site's edges while its candidates are still on chip. It has
// `operator()(Nearest<Real>&, const Keep& keep)`, which calls `keep(place)` for each in turn.

/// The plain k-nearest-neighbour graph.
struct KeepNearest
{
  template <class Real, class Keep>
  HALVIX_PORTABLE void operator()(Nearest<Real>& nearest, const Keep& keep) const
  {
    for (int place = 0; place < nearest.size(); ++place)
    {
      keep(place);
    }
  }
};

/// For each row of a round. Instantiate it as a lone kernel, with HostSearch.h or CudaSearch.cuh.
template <class Real, class Rule>
struct FindRows
{
  Forest<Real> forest;
  int neighbors;
  Rule rule;

  /// If not null, a site that reaches out of the subdomainBox notes here how far, and gets no
  /// edges.
  DistanceKey* reaches = nullptr;
  Box subdomainBox{};

  /// Null: each row's site is its number.
  const Slot* sites = nullptr;

  Index firstRow = 0;
  EllpackDraft draft{};

  [[nodiscard]] HALVIX_PORTABLE Local siteOf(Index row) const
  {
    return static_cast<Local>(sites ? sites[firstRow + row] : firstRow + row);
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Vector position = vectorOf(forest.own.sites[siteOf(row)]);
    Nearest<Real> nearest(forest, position, neighbors);
    nearest.searchAround(siteOf(row));
    nearest.searchGhosts();
    write(row, position, nearest);
  }

  HALVIX_PORTABLE void write(Index row, const Vector& position, Nearest<Real>& nearest) const
  {
    const bool isSettled = !reaches || nearest.reach() < subdomainBox.keyOfWayOut(position);
    if (reaches)
    {
      reaches[siteOf(row)] = isSettled ? settled : nearest.reach();
    }
    EllpackDraft::Shape shape;
    if (isSettled)
    {
      const Local own = siteOf(row);
      rule(nearest, [&](int place) { draft.append(row, shape, nearest.site(place) - own); });
    }
    draft.shapes[row] = shape;
  }
};

template <class Real, class Rule>
SlicedEllpack findRows(
  Partition& partition, Buffer<Slot> sites, FindRows<Real, Rule> kernel, double progress)
{
  kernel.sites = partition.address(sites);
  const Index count = sites ? sites.size() : kernel.forest.own.count;
  return collectRows(partition, count, std::move(sites), kernel.neighbors, progress,
    [&](Index first, Index rows, const EllpackDraft& draft)
    {
      kernel.firstRow = first;
      kernel.draft = draft;
      launch(partition, rows, kernel);
    });
}

/// All ranks call this. `progress` is the fraction of the run that it is worth.
template <class Real, class Rule>
NeighborGraph connect(
  const SiteCloud<Real>& cloud, int neighbors, const Rule& rule, double progress)
{
  const Subdomains& subdomains = cloud.subdomains();
  Team& team = subdomains.team();
  const bool isDivided = subdomains.total() > 1;
  NeighborGraph graph{ std::vector<SlicedEllpack>(subdomains.size()),
    std::vector<SlicedEllpack>(subdomains.size()), std::vector<Index>(subdomains.size()),
    std::nullopt };
  PerSubdomain<DistanceKey> reaches(subdomains.size());
  PerSubdomain<Slot> borders(subdomains.size());

  std::optional<Phase> phase(std::in_place, team.progress(), "search");
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const TreeView<Real> tree = cloud.tree(local).viewOn(partition);
      graph.sizes[local] = tree.count;
      reaches[local] = partition.allocate<DistanceKey>(isDivided ? tree.count : 0);
      DistanceKey* const reach = partition.address(reaches[local]);
      graph.inner[local] = findRows(partition, {},
        FindRows<Real, Rule>{ { tree, {} }, neighbors, rule, reach, cloud.subdomainBox(local) },
        progress / subdomains.size());
      if (reach)
      {
        borders[local] = Selection(partition, tree.count, IsUnsettled{ reach }).list();
      }
    });
  if (!isDivided)
  {
    return graph;
  }

  phase.emplace(team.progress(), "borders");
  const std::vector<GhostSites<Real>> ghosts = gatherGhostSites(cloud, borders, reaches, neighbors);
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Forest<Real> forest{ cloud.tree(local).viewOn(partition),
        ghosts[local].tree.viewOn(partition) };
      graph.sizes[local] += forest.ghosts.count;
      if (borders[local])
      {
        graph.border[local] = findRows(
          partition, std::move(borders[local]), FindRows<Real, Rule>{ forest, neighbors, rule }, 0);
      }
    });
  graph.halo.emplace(planHalo(cloud, ghosts, graph.border));
  return graph;
}

} // namespace halvix::spatial
