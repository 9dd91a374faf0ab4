// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/PartitionPoint.h"
#include "halvix/Spatial/BoxTree.h"
#include "halvix/Spatial/SiteTree.h"
#include "halvix/Spatial/ZOrder.h"

namespace halvix::spatial
{

/// Samples one point in every `stride`, at a hashed offset to avoid aliasing with the input order.
template <class Real>
struct TakeSamples
{
  const Triple<Real>* points;
  Index stride;
  Vector* samples;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto scrambled = static_cast<Index>((index + 1) * 0x9E3779B97F4A7C15U >> 33U);
    samples[index] = vectorOf(snapped(points[index * stride + scrambled % stride]));
  }
};

/// Labels each point with the subdomain whose box contains it.
template <class Real>
struct LabelOwners
{
  const Triple<Real>* points;
  BoxSearch<Real> boxes;
  Slot* labels;

  /// The current subdomain, where points that are not finite stay.
  Slot here;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Triple<Real> point = snapped(points[index]);
    labels[index] = isFinite(point) ? boxes.holderOf(point, here) : here;
  }
};

/// For each point: copies it, or gives NaN if it is a ghost or hidden.
template <class Real>
struct MaskFlagged
{
  const Triple<Real>* points;
  const std::uint8_t* flags;
  Triple<Real>* masked;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    masked[point] =
      flags[point] & (ghostFlag | hiddenFlag) ? Triple<Real>{ NAN, NAN, NAN } : points[point];
  }
};

/// For each point: if it is a ghost or hidden, finds its site or says why it has none.
template <class Real>
struct PlaceFlagged
{
  const Triple<Real>* points;
  const std::uint8_t* flags;
  TreeView<Real> tree;
  Local* siteOfPoint;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if (flags[point] & hiddenFlag)
    {
      siteOfPoint[point] = hiddenPoint;
    }
    else if (flags[point] & ghostFlag)
    {
      siteOfPoint[point] = isFinite(points[point]) ? find(snapped(points[point])) : ghostNotFinite;
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Local find(const Triple<Real>& position) const
  {
    const Site<Real> sought{ position.x, position.y, position.z, 0 };
    const Local first =
      partitionPoint(tree.count, [&](Local site) { return InZOrder{}(tree.sites[site], sought); });
    return first < tree.count && !InZOrder{}(sought, tree.sites[first]) ? first : ownerlessGhost;
  }
};

/// Tags each point with its index. Points that are not finite become +infinity, to sort last.
template <class Real>
struct TagPoints
{
  const Triple<Real>* points;
  Site<Real>* tagged;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    constexpr Real last = std::numeric_limits<Real>::infinity();
    const Triple<Real> point =
      isFinite(points[index]) ? snapped(points[index]) : Triple<Real>{ last, last, last };
    tagged[index] = { point.x, point.y, point.z, static_cast<Local>(index) };
  }
};

/// For each sorted point: 1 if it is finite and the first at its position. Entry `count` gets 0.
template <class Real>
struct MarkUniquePoints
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

/// For each sorted point: finds its site. `sitesBefore` is the scan of MarkUniquePoints' flags.
template <class Real>
struct MergeDuplicates
{
  const Site<Real>* sorted;
  Index count;
  const Local* sitesBefore;
  Site<Real>* sites;
  Local* siteOfPoint;

  /// The Level between each site and the one before it.
  Level* levels;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Site<Real> point = sorted[index];
    const Local site = sitesBefore[index + 1] - 1;
    siteOfPoint[point.tag] = isFinite(point) ? site : noSite;
    if (site == sitesBefore[index])
    {
      sites[site] = { point.x, point.y, point.z, copiesFrom(index) };
      levels[site] = levelBetween(sorted[std::max<Index>(index - 1, 0)], point);
    }
  }

  /// A galloping search for the end of the points that coincide.
  [[nodiscard]] HALVIX_PORTABLE Local copiesFrom(Index first) const
  {
    const auto coincides = [&](Index at)
    { return at < count && !InZOrder{}(sorted[first], sorted[at]); };
    Index step = 1;
    while (coincides(first + step))
    {
      step *= 2;
    }
    Index last = step / 2;
    for (step /= 4; step > 0; step /= 2)
    {
      last += coincides(first + last + step) ? step : 0;
    }
    return static_cast<Local>(last + 1);
  }
};

/// True for the first site of each leaf, and for the index `count`.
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
    // A leaf starts here if the smallest cell with this site and the one before is too large.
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

/// Builds the tree bottom-up. Only the second thread to reach a node continues (Apetrei, 2014).
template <class Real>
struct JoinLeaves
{
  const Site<Real>* sites;
  const Level* levels;
  const Slot* leafStarts;
  Local leaves;
  BvhNode<Real>* nodes;

  /// For each internal node: -1, until the first child to arrive stores its outermost leaf.
  Local* otherBounds;

  Root* root;

  HALVIX_PORTABLE void operator()(Index leaf) const
  {
    Region<Real> box{ sites[leafStarts[leaf]].position(), sites[leafStarts[leaf]].position() };
    for (Slot site = leafStarts[leaf] + 1; site < leafStarts[leaf + 1]; ++site)
    {
      const Site<Real> own = sites[site];
      box.merge({ own.position(), own.position() });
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
      BvhNode<Real>& inner = nodes[parent];
      inner.boxes[side] = box;
      inner.children[side] = node;
      (isLeft ? inner.first : inner.end) =
        static_cast<Local>(leafStarts[isLeft ? first : last + 1]);
      const Local otherBound = atomic::exchange(otherBounds + parent, isLeft ? first : last);
      if (otherBound < 0)
      {
        return;
      }
      (isLeft ? last : first) = otherBound;
      box.merge(inner.boxes[1 - side]);
      node = parent;
    }
    *root = { box.box(), node };
  }
};

} // namespace halvix::spatial
