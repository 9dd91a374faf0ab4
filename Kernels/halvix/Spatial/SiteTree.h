// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::spatial
{

constexpr Local noSite = -1;

/// A leaf is a largest cell of the Z-curve with no more sites than this.
constexpr int mostLeafSites = 16;

/// A inner's number, or the complement of a leaf's.
using Node = std::int32_t;

constexpr Node noNode = std::numeric_limits<Node>::min();

/// BvhNode f parts the leaves up to f from those after it.
struct alignas(16) BvhNode
{
  Box boxes[2];
  Node children[2];
  std::int32_t leaves[2];
};

struct Root
{
  Box bounds;
  Index node = noNode;
};

/// What kernels see of a SiteTree.
template <class Real>
struct TreeView
{
  const Site<Real>* sites = nullptr;
  const Slot* leafStarts = nullptr;
  const BvhNode* nodes = nullptr;
  Local count = 0;
  Local leaves = 0;
  Node root = noNode;
};

/// The distinct finite positions among one partition's points, in Z-order, and the binary tree of
/// the curve's cells over them.
template <class Real>
struct SiteTree
{
  Buffer<Site<Real>> sites;

  /// noSite for a point that is not finite.
  Buffer<Local> siteOfPoint;
  bool allAreFinite = true;

  /// And then the end of the last.
  Buffer<Slot> leafStarts;

  Buffer<BvhNode> nodes;
  Root root;

  [[nodiscard]] TreeView<Real> viewOn(const Partition& partition) const
  {
    return { partition.address(sites), partition.address(leafStarts), partition.address(nodes),
      static_cast<Local>(sites.size()), static_cast<Local>(leafStarts ? leafStarts.size() - 1 : 0),
      static_cast<Node>(root.node) };
  }
};

/// One for each of this rank's subdomains. It involves no other rank.
template <class Real>
std::vector<SiteTree<Real>> plantTrees(
  const Subdomains& subdomains, PerSubdomain<Point<Real>> points);

} // namespace halvix::spatial
