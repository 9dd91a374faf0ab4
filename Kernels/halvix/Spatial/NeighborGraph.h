// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/GhostSites.h"

namespace halvix::spatial
{

/// Directed edges from each site to some of its nearest neighbours, nearest first. The graph does
/// not depend on how the cloud is divided into subdomains.
struct NeighborGraph
{
  /// For each subdomain. `border` has the rows of sites whose search left the subdomain's box.
  /// `inner` has a row for every site, which is empty for a border site. Only border rows refer to
  /// ghosts, so inner rows can be processed during the halo exchange.
  std::vector<SlicedEllpack> inner;
  std::vector<SlicedEllpack> border;

  /// For each subdomain: the number of its own sites plus its ghosts.
  std::vector<Index> sizes;

  /// Absent if there is only one subdomain.
  std::optional<HaloPlan> halo;
};

/// For each row: stores the number of each ghost site that the row has an edge to.
struct MarkUsedGhosts
{
  EllpackView rows;
  Local ownSites;
  std::int32_t* used;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    rows.forEachIn(row,
      [&](Local site)
      {
        if (site >= ownSites)
        {
          atomic::store(used + (site - ownSites), site);
        }
      });
  }
};

// A Rule selects a site's edges while the candidates are still in shared memory or cache. Its
// `operator()(Nearest<Real>&, const Keep& keep)` calls `keep(place)` for each one kept, in order.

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

/// The visitor that writes the edges that a rule keeps to the rows of a draft.
template <class Rule>
struct WriteRows
{
  Rule rule;

  /// If not null, a site whose search leaves `subdomainBox` stores its search radius here and gets
  /// no edges. Every other site stores interiorMarker.
  DistanceKey* radii = nullptr;
  Box subdomainBox{};

  EllpackDraft draft{};

  template <class Real>
  HALVIX_PORTABLE void operator()(Index row, Local site, Nearest<Real>& nearest) const
  {
    const bool isInterior =
      !radii || nearest.radius() < keyToBoundary(subdomainBox, vectorOf(nearest.probe().query()));
    if (radii)
    {
      radii[site] = isInterior ? interiorMarker : nearest.radius();
    }
    EllpackDraft::Shape shape;
    if (isInterior)
    {
      rule(nearest, [&](int place) { draft.append(row, shape, nearest.site(place) - site); });
    }
    draft.shapes[row] = shape;
  }
};

template <class Real, class Rule>
using FindRows = Search<Real, WriteRows<Rule>>;

template <class Real, class Rule>
SlicedEllpack findRows(
  Partition& partition, Buffer<Slot> sites, FindRows<Real, Rule> kernel, double progress)
{
  kernel.sites = partition.address(sites);
  const Index count = sites ? sites.size() : kernel.trees.own.count;
  return collectRows(partition, count, std::move(sites), kernel.neighbors, progress,
    [&](Index first, Index rows, const EllpackDraft& draft)
    {
      kernel.firstRow = first;
      kernel.visitor.draft = draft;
      launch(partition, rows, kernel);
    });
}

/// Builds the graph. All ranks call this. `progress` is this step's fraction of the whole run.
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
  PerSubdomain<DistanceKey> radii(subdomains.size());
  PerSubdomain<Slot> borders(subdomains.size());

  team.beginPhase("search");
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const TreeView<Real> tree = cloud.tree(local).viewOn(partition);
      graph.sizes[local] = tree.count;
      radii[local] = partition.allocate<DistanceKey>(isDivided ? tree.count : 0);
      DistanceKey* const radius = partition.address(radii[local]);
      graph.inner[local] = findRows(partition, {},
        FindRows<Real, Rule>{
          { tree, {} }, neighbors, { rule, radius, cloud.subdomainBox(local) } },
        progress / subdomains.size());
      if (radius)
      {
        borders[local] = Selection(partition, tree.count, IsBorderSite{ radius }).list();
      }
    });
  if (!isDivided)
  {
    return graph;
  }

  team.beginPhase("borders");
  const std::vector<GhostSites<Real>> ghosts =
    gatherGhostSites(cloud, {}, borders, radii, neighbors);
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const SearchTrees<Real> trees{ cloud.tree(local).viewOn(partition),
        ghosts[local].tree.viewOn(partition) };
      graph.sizes[local] += trees.ghosts.count;
      if (borders[local])
      {
        graph.border[local] = findRows(partition, std::move(borders[local]),
          FindRows<Real, Rule>{ trees, neighbors, { rule } }, 0);
      }
    });
  const auto usedGhosts = [&](int local)
  {
    Partition& partition = subdomains[local];
    const Buffer<Local> used = partition.allocate<Local>(ghosts[local].tree.sites.size());
    static_assert(noSite == -1);
    partition.setBytes(used, 0xFF);
    launch(partition, graph.border[local].count,
      MarkUsedGhosts{ graph.border[local].viewOn(partition),
        static_cast<Local>(cloud.tree(local).sites.size()), partition.address(used) });
    return partition.read(used);
  };
  graph.halo.emplace(planHalo(subdomains, ghosts, usedGhosts));
  return graph;
}

} // namespace halvix::spatial
