// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Spatial/SiteTree.h"
#include "halvix/Spatial/ZOrder.h"

namespace halvix::spatial
{

/// Tags each point with its number. Those that are not finite will come last.
template <class Real>
struct TagPoints
{
  const Point<Real>* points;
  Site<Real>* tagged;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    constexpr Real last = std::numeric_limits<Real>::infinity();
    const Point<Real> point =
      isFinite(points[index]) ? snapped(points[index]) : Point<Real>{ last, last, last };
    tagged[index] = { point.x, point.y, point.z, static_cast<Local>(index) };
  }
};

/// For each sorted point, and once more: 1 if it is the first at its position.
template <class Real>
struct MarkFirstTwins
{
  const Site<Real>* sorted;
  Index count;
  Local* firsts;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    firsts[index] = index < count && isFinite(sorted[index]) &&
      (index == 0 || InZOrder{}(sorted[index - 1], sorted[index]));
  }
};

/// After a scan of the marks.
template <class Real>
struct MergeTwins
{
  const Site<Real>* sorted;
  const Local* sitesBefore;
  Site<Real>* sites;
  Local* siteOfPoint;

  /// Between each site and the one before it.
  Level* levels;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Site<Real> point = sorted[index];
    const Local site = sitesBefore[index + 1] - 1;
    siteOfPoint[point.tag] = isFinite(point) ? site : noSite;
    if (site == sitesBefore[index])
    {
      sites[site] = { point.x, point.y, point.z, 0 };
      levels[site] = levelBetween(sorted[std::max<Index>(index - 1, 0)], point);
    }
  }
};

/// True of each site that starts a leaf, and of the end.
struct StartsLeaf
{
  const Level* levels;
  Index count;

  HALVIX_PORTABLE bool operator()(Index site) const
  {
    if (site == 0 || site == count)
    {
      return true;
    }
    // The smallest cell that holds this site and the one before it.
    Index first = site - 1;
    Index end = site + 1;
    while (end - first <= mostLeafSites && first > 0 && levels[first] < levels[site])
    {
      --first;
    }
    while (end - first <= mostLeafSites && end < count && levels[end] < levels[site])
    {
      ++end;
    }
    return end - first > mostLeafSites;
  }
};

/// From each leaf towards the root. The second child to reach a inner goes on (Apetrei, 2014).
template <class Real>
struct JoinLeaves
{
  const Site<Real>* sites;
  const Level* levels;
  const Slot* leafStarts;
  Local leaves;
  BvhNode* nodes;

  /// For each inner: -1, and then the far end of the child that came first.
  Local* farEnds;

  Root* root;

  HALVIX_PORTABLE void operator()(Index leaf) const
  {
    Box box;
    for (Slot site = leafStarts[leaf]; site < leafStarts[leaf + 1]; ++site)
    {
      box.include(vectorOf(sites[site]));
    }
    auto first = static_cast<Local>(leaf);
    Local last = first;
    Node node = ~first;
    while (first > 0 || last < leaves - 1)
    {
      const bool isLeft = first == 0 ||
        (last < leaves - 1 && levels[leafStarts[last + 1]] < levels[leafStarts[first]]);
      const Node parent = isLeft ? last : first - 1;
      const int side = isLeft ? 0 : 1;
      BvhNode& inner = nodes[parent];
      inner.boxes[side] = box;
      inner.children[side] = node;
      inner.leaves[side] = last - first + 1;
      const Local farEnd = atomic::exchange(farEnds + parent, isLeft ? first : last);
      if (farEnd < 0)
      {
        return;
      }
      (isLeft ? last : first) = farEnd;
      box.merge(inner.boxes[1 - side]);
      node = parent;
    }
    *root = { box, node };
  }
};

} // namespace halvix::spatial
