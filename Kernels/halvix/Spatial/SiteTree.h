// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/Sites.h"

namespace halvix::spatial
{

constexpr Local noSite = -1;

/// A leaf is a maximal Z-order cell that holds at most this many sites.
constexpr int mostLeafSites = 16;

/// The index of an internal node, or the bitwise complement of the index of a leaf.
using Node = std::int32_t;

constexpr Node noNode = std::numeric_limits<Node>::min();

/// An internal node. Node i separates the leaves up to and including i from the later leaves.
struct alignas(16) BvhNode
{
  Box boxes[2];
  Node children[2];
  std::int32_t leafCounts[2];
};

struct Root
{
  Box bounds = emptyBounds();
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

/// The distinct finite positions among one subdomain's points, in Z-order, and a bounding volume
/// hierarchy whose nodes are Z-order cells.
template <class Real>
struct SiteTree
{
  Buffer<Site<Real>> sites;

  /// The site of each input point, or noSite for a point that is not finite.
  Buffer<Local> siteOfPoint;
  bool allAreFinite = true;

  /// The first site of each leaf, followed by the number of sites.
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

} // namespace halvix::spatial
