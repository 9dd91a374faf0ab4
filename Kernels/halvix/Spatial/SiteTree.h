// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/Sites.h"

namespace halvix::spatial
{

/// The site of a point that is not finite.
constexpr Local noSite = -1;

/// Flags of points that add nothing to a site, with the values of VTK's. A ghost point stands for
/// the point that lies at the same position.
constexpr std::uint8_t ghostFlag = 1;
constexpr std::uint8_t hiddenFlag = 2;

/// The sites of a hidden point, of a ghost with no point at its position, and of one not finite.
constexpr Local hiddenPoint = -2;
constexpr Local ownerlessGhost = -3;
constexpr Local ghostNotFinite = -4;

/// A leaf is a maximal Z-order cell that holds at most this many sites.
constexpr int mostLeafSites = 16;

/// The index of an internal node, or the bitwise complement of the index of a leaf.
using Node = std::int32_t;

constexpr Node noNode = std::numeric_limits<Node>::min();

/// An internal node. Node i separates the leaves up to and including i from the later leaves.
template <class Real>
struct alignas(16) BvhNode
{
  /// The bounds of the children's sites.
  Region<Real> boxes[2];
  Node children[2];

  /// The range of its sites.
  Local first;
  Local end;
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
  const BvhNode<Real>* nodes = nullptr;
  Local count = 0;
  Local leaves = 0;
  Node root = noNode;

  /// The first site of a node's second child.
  [[nodiscard]] HALVIX_PORTABLE Local middleOf(Node node) const
  {
    return static_cast<Local>(leafStarts[node + 1]);
  }

  /// Calls `visit(first, end)` with the sites of each leaf, but for those below a node for which
  /// `meets(box, first, end)` fails.
  template <class Meets, class Visit>
  // NOLINTNEXTLINE(readability-function-cognitive-complexity): its loops keep a warp together.
  HALVIX_PORTABLE void forEachLeaf(const Meets& meets, const Visit& visit) const
  {
    // The smaller child goes first, so the stack is shallow however deep the tree is.
    Node stack[32];
    int depth = 0;
    for (Node node = root; node != noNode;)
    {
      while (node >= 0)
      {
        const BvhNode<Real> inner = nodes[node];
        const Local middle = middleOf(node);
        const bool left = meets(inner.boxes[0], inner.first, middle);
        const bool right = meets(inner.boxes[1], middle, inner.end);
        const bool goesLeft = left && (!right || middle - inner.first <= inner.end - middle);
        if (left && right)
        {
          stack[depth++] = goesLeft ? inner.children[1] : inner.children[0];
        }
        node = goesLeft ? inner.children[0]
          : right       ? inner.children[1]
          : depth > 0   ? stack[--depth]
                        : noNode;
      }
      if (node != noNode)
      {
        visit(static_cast<Local>(leafStarts[~node]), static_cast<Local>(leafStarts[~node + 1]));
        node = depth > 0 ? stack[--depth] : noNode;
      }
    }
  }
};

/// The trees of a subdomain's own sites and of its ghosts. Ghosts are indexed after own sites.
template <class Real>
struct SearchTrees
{
  TreeView<Real> own;
  TreeView<Real> ghosts;

  [[nodiscard]] HALVIX_PORTABLE Site<Real> at(Local site) const
  {
    return *(site < own.count ? own.sites + site : ghosts.sites + (site - own.count));
  }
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

  Buffer<BvhNode<Real>> nodes;
  Root root;

  [[nodiscard]] TreeView<Real> viewOn(const Partition& partition) const
  {
    return { partition.address(sites), partition.address(leafStarts), partition.address(nodes),
      static_cast<Local>(sites.size()), static_cast<Local>(leafStarts ? leafStarts.size() - 1 : 0),
      static_cast<Node>(root.node) };
  }
};

} // namespace halvix::spatial
