// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Spatial/GhostSites.h"

namespace halvix::spatial
{

/// For each border site: lists a query, tagged with the search radius, for each other subdomain
/// within that radius. Without `border`, all sites have `commonRadius`, and keep their tags. If
/// `queries` is null, the kernel only writes their number to `starts`.
template <class Real>
struct ListQueries
{
  const Site<Real>* sites;
  const Slot* border;
  const DistanceKey* radii;
  const Box* boundsOfSubdomains;
  int subdomains;
  int here;
  Space space;
  DistanceKey commonRadius;
  Index* starts = nullptr;
  Site<Real>* queries = nullptr;
  Slot* labels = nullptr;

  /// If not null, gets each query's site, or its name.
  Local* numbers = nullptr;
  const Local* names = nullptr;

  [[nodiscard]] HALVIX_PORTABLE bool reaches(
    const Box& bounds, const Vector& point, DistanceKey radius) const
  {
    bool isNear = keyBetween(bounds, point) <= radius;
    if (const double reach = std::sqrt(largestSquareOf(radius));
        !isNear && space.hasImagesWithin(point, reach))
    {
      // The image is that of the other site, which may round differently.
      space.periods.forEachImageNear(bounds, point, reach,
        [&](const Vector& image) { isNear |= keyBetween(bounds, image) - 1 <= radius; });
    }
    return isNear;
  }

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Site<Real> query = sites[border ? border[index] : index];
    const DistanceKey radius = border ? radii[border[index]] : commonRadius;
    query.tag = border ? radius : query.tag;
    Index next = queries ? starts[index] : 0;
    for (int subdomain = 0; subdomain < subdomains; ++subdomain)
    {
      const Box& bounds = boundsOfSubdomains[subdomain];
      if (subdomain != here && !isEmpty(bounds) && reaches(bounds, vectorOf(query), radius))
      {
        if (queries)
        {
          queries[next] = query;
          labels[next] = subdomain;
        }
        if (numbers)
        {
          numbers[next] = names ? names[index] : static_cast<Local>(index);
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
  Space space;
  Answers answers;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    std::uint32_t* marks = answers.marks;
    for (const auto* arrival = answers.arrivals; index >= arrival->firstSlot + arrival->count;
         ++arrival)
    {
      marks += answers.wordsPerArrival;
    }
    const auto mark = [&](Local site)
    { atomic::setBits(marks + site / marksPerWord, 1U << (site % marksPerWord)); };
    const Site<Real> query = queries[index];
    const auto radius = static_cast<DistanceKey>(query.tag);
    if (space.periods.any())
    {
      LeastSquares least(neighbors, largestSquareOf(radius), false);
      least.search(trees.own, space, vectorOf(query));
      least.forEachWithinBound(
        trees.own, space, vectorOf(query), [&](Local site, double /*squared*/) { mark(site); });
      return;
    }
    Nearest<Real> nearest(trees, query.position(), neighbors, radius);
    nearest.searchOwn();
    for (int place = 0; place < nearest.size(); ++place)
    {
      mark(nearest.site(place));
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
  Site<Real>* points;
  Local* numbers;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    Index next = starts[word];
    for (std::uint32_t bits = answers.marks[word]; bits != 0; bits &= bits - 1, ++next)
    {
      const Index number = word % answers.wordsPerArrival * marksPerWord + lowestBit(bits);
      points[next] = sites[number];
      numbers[next] = static_cast<Local>(number);
      labels[next] = answers.arrivals[word / answers.wordsPerArrival].sender;
    }
  }
};

/// For each site that has arrived: lists its position or, once there is a tree, gives that its tag.
template <class Real>
struct AdoptGhosts
{
  const Site<Real>* arrived;
  Triple<Real>* positions;
  const Local* siteOfPoint = nullptr;
  Site<Real>* sites = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    if (sites)
    {
      sites[siteOfPoint[index]].tag = arrived[index].tag;
      return;
    }
    positions[index] = arrived[index].position();
  }
};

} // namespace halvix::spatial
