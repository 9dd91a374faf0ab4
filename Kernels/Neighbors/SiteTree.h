#pragma once

#include "halvix/Neighbors/Geometry.h"
#include "halvix/Runtime/Exchange/HaloPlan.h"
#include "halvix/Runtime/Primitives/Slot.h"

namespace halvix::neighbors
{

constexpr Local noSite = -1;

/// A leaf is a largest cell of the Z-curve with no more sites than this.
constexpr int mostLeafSites = 16;

/// A fork's number, or the complement of a leaf's.
using Node = std::int32_t;

constexpr Node noNode = std::numeric_limits<Node>::min();

/// Fork f parts the leaves up to f from those after it.
struct alignas(16) Fork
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
  const Fork* forks = nullptr;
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

  Buffer<Fork> forks;
  Root root;

  [[nodiscard]] TreeView<Real> viewOn(const Partition& partition) const
  {
    return { partition.address(sites), partition.address(leafStarts), partition.address(forks),
      static_cast<Local>(sites.size()), static_cast<Local>(leafStarts ? leafStarts.size() - 1 : 0),
      static_cast<Node>(root.node) };
  }
};

/// One for each of this rank's pieces. It involves no other rank.
template <class Real>
std::vector<SiteTree<Real>> plantTrees(const Pieces& pieces, Spread<Point<Real>> points);

} // namespace halvix::neighbors
