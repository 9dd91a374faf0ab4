// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/Nearest.h"
#include "halvix/Spatial/SiteCloud.h"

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

/// Stored in place of the search radius of a site whose search stays inside its subdomain.
constexpr DistanceKey interiorMarker = -1;

struct IsBorderSite
{
  const DistanceKey* radii;

  HALVIX_PORTABLE bool operator()(Index site) const { return radii[site] != interiorMarker; }
};

/// For each border site: lists a query, tagged with the search radius, for each other subdomain
/// within that radius. If `queries` is null, the kernel only writes their number to `starts`.
template <class Real>
struct ListQueries
{
  const Site<Real>* sites;
  const Slot* border;
  const DistanceKey* radii;
  const Box* boundsOfSubdomains;
  int subdomains;
  int here;
  Index* starts;
  Site<Real>* queries = nullptr;
  Slot* labels = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Site<Real> query = sites[border[index]];
    query.tag = radii[border[index]];
    Index next = queries ? starts[index] : 0;
    for (int subdomain = 0; subdomain < subdomains; ++subdomain)
    {
      const Box& bounds = boundsOfSubdomains[subdomain];
      if (subdomain != here && !isEmpty(bounds) && keyBetween(bounds, vectorOf(query)) <= query.tag)
      {
        if (queries)
        {
          queries[next] = query;
          labels[next] = subdomain;
        }
        ++next;
      }
    }
    if (!queries)
    {
      starts[index] = next;
    }
  }
};

/// One bit set for each subdomain that sent queries here, marking the sites to send back to it.
struct Answers
{
  const CommunicationPlan::Run* arrivals;
  std::uint32_t* marks;
  Index wordsPerArrival;
};

/// For each query: marks the local sites that could be among the query's nearest neighbours.
template <class Real>
struct MarkAnswers
{
  SearchTrees<Real> trees;
  const Site<Real>* queries;
  int neighbors;
  Answers answers;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Site<Real> query = queries[index];
    Nearest<Real> nearest(trees, vectorOf(query), neighbors, static_cast<DistanceKey>(query.tag));
    nearest.searchOwn();
    std::uint32_t* marks = answers.marks;
    for (const auto* arrival = answers.arrivals; index >= arrival->firstSlot + arrival->count;
         ++arrival)
    {
      marks += answers.wordsPerArrival;
    }
    for (int place = 0; place < nearest.size(); ++place)
    {
      const Local site = nearest.site(place);
      atomic::setBits(marks + site / marksPerWord, 1U << (site % marksPerWord));
    }
  }
};

struct CountAnswers
{
  const std::uint32_t* marks;
  Index* counts;

  HALVIX_PORTABLE void operator()(Index word) const { counts[word] = countBits(marks[word]); }
};

/// For each word of marks: lists the marked sites. `starts` is the scan of CountAnswers' counts.
template <class Real>
struct ListAnswers
{
  const Site<Real>* sites;
  Answers answers;
  const Index* starts;
  Triple<Real>* points;
  Local* numbers;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    Index next = starts[word];
    for (std::uint32_t bits = answers.marks[word]; bits != 0; bits &= bits - 1, ++next)
    {
      const Index number = word % answers.wordsPerArrival * marksPerWord + lowestBit(bits);
      points[next] = { sites[number].x, sites[number].y, sites[number].z };
      numbers[next] = static_cast<Local>(number);
      labels[next] = answers.arrivals[word / answers.wordsPerArrival].sender;
    }
  }
};

/// For each row: flags the ghost sites that the row has an edge to.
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
          atomic::store(used + (site - ownSites), 1);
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

/// For each row of a draft: searches for the site's neighbours, and writes the edges that the rule
/// keeps. Instantiate it with HALVIX_LONE_KERNEL, after including HostSearch.h or CudaSearch.cuh.
template <class Real, class Rule>
struct FindRows
{
  SearchTrees<Real> trees;
  int neighbors;
  Rule rule;

  /// If not null, a site whose search leaves `subdomainBox` stores its search radius here and gets
  /// no edges. Every other site stores interiorMarker.
  DistanceKey* radii = nullptr;
  Box subdomainBox{};

  /// The site of each row. If null, row r belongs to site r.
  const Slot* sites = nullptr;

  Index firstRow = 0;
  EllpackDraft draft{};

  [[nodiscard]] HALVIX_PORTABLE Local siteOf(Index row) const
  {
    return static_cast<Local>(sites ? sites[firstRow + row] : firstRow + row);
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Vector position = vectorOf(trees.own.sites[siteOf(row)]);
    Nearest<Real> nearest(trees, position, neighbors);
    nearest.searchAround(siteOf(row));
    nearest.searchGhosts();
    write(row, position, nearest);
  }

  HALVIX_PORTABLE void write(Index row, const Vector& position, Nearest<Real>& nearest) const
  {
    const bool isInterior = !radii || nearest.radius() < keyToBoundary(subdomainBox, position);
    if (radii)
    {
      radii[siteOf(row)] = isInterior ? interiorMarker : nearest.radius();
    }
    EllpackDraft::Shape shape;
    if (isInterior)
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
  const Index count = sites ? sites.size() : kernel.trees.own.count;
  return collectRows(partition, count, std::move(sites), kernel.neighbors, progress,
    [&](Index first, Index rows, const EllpackDraft& draft)
    {
      kernel.firstRow = first;
      kernel.draft = draft;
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
        FindRows<Real, Rule>{ { tree, {} }, neighbors, rule, radius, cloud.subdomainBox(local) },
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
  const std::vector<GhostSites<Real>> ghosts = gatherGhostSites(cloud, borders, radii, neighbors);
  team.forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const SearchTrees<Real> trees{ cloud.tree(local).viewOn(partition),
        ghosts[local].tree.viewOn(partition) };
      graph.sizes[local] += trees.ghosts.count;
      if (borders[local])
      {
        graph.border[local] = findRows(
          partition, std::move(borders[local]), FindRows<Real, Rule>{ trees, neighbors, rule }, 0);
      }
    });
  graph.halo.emplace(planHalo(cloud, ghosts, graph.border));
  return graph;
}

} // namespace halvix::spatial
