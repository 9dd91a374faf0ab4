// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Redistribution.h"
#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/Nearest.h"

namespace halvix::spatial
{

/// The reach of a site whose neighbours are all on its own subdomain.
constexpr DistanceKey settled = -1;

struct IsUnsettled
{
  const DistanceKey* reaches;

  HALVIX_PORTABLE bool operator()(Index site) const { return reaches[site] != settled; }
};

/// For each border site: a query, tagged with its reach, for each other subdomain that it reaches.
/// Without `queries` it only counts them.
template <class Real>
struct AskSubdomains
{
  const Site<Real>* sites;
  const Slot* border;
  const DistanceKey* reaches;
  const Box* boundsOfSubdomains;
  int subdomains;
  int here;
  Index* starts;
  Site<Real>* queries = nullptr;
  Slot* labels = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Site<Real> query = sites[border[index]];
    query.tag = reaches[border[index]];
    Index next = queries ? starts[index] : 0;
    for (int subdomain = 0; subdomain < subdomains; ++subdomain)
    {
      const Box& bounds = boundsOfSubdomains[subdomain];
      if (subdomain != here && !bounds.isEmpty() && bounds.keyFrom(vectorOf(query)) <= query.tag)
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

/// A bit for each of a subdomain's sites and each arrival of queries that it got.
struct Answers
{
  const Redistribution::Arrival* arrivals;
  std::uint32_t* marks;
  Index wordsOfAParcel;
};

/// For each query: marks the sites that could be among its neighbours.
template <class Real>
struct MarkAnswers
{
  Forest<Real> forest;
  const Site<Real>* queries;
  int neighbors;
  Answers answers;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Site<Real> query = queries[index];
    Nearest<Real> nearest(forest, vectorOf(query), neighbors, static_cast<DistanceKey>(query.tag));
    nearest.searchOwn();
    std::uint32_t* marks = answers.marks;
    for (const auto* arrival = answers.arrivals; index >= arrival->first + arrival->count;
         ++arrival)
    {
      marks += answers.wordsOfAParcel;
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

/// For each word, after a scan of the counts.
template <class Real>
struct ListAnswers
{
  const Site<Real>* sites;
  Answers answers;
  const Index* starts;
  Point<Real>* points;
  Local* numbers;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    Index next = starts[word];
    for (std::uint32_t bits = answers.marks[word]; bits != 0; bits &= bits - 1, ++next)
    {
      const Index number = word % answers.wordsOfAParcel * marksPerWord + lowestBit(bits);
      points[next] = { sites[number].x, sites[number].y, sites[number].z };
      numbers[next] = static_cast<Local>(number);
      labels[next] = answers.arrivals[word / answers.wordsOfAParcel].sender;
    }
  }
};

/// For each row.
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
