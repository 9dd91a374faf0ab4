// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/Nearest.h"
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

} // namespace halvix::spatial
