// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Primitives/Vector.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix
{

/// Nodes lie in depth-first order, so a search needs no stack.
template <class Real>
struct alignas(16) BoxNode
{
  Region<Real> region;

  /// The index of the first node after this node's subtree.
  int after;

  /// -1 for a node with children.
  int block;

  /// A plane that separates the node's two children. `axis` is -1 if there is none.
  struct alignas(16) Split
  {
    Real plane{};
    int axis = -1;
    int upperChild = 0;
  } split{};
};

/// A view of a BoxTree for kernels.
template <class Real>
struct BoxSearch
{
  const BoxNode<Real>* nodes;
  int count;

  /// Calls `visit(block)` for each box that holds a point.
  template <class Visit>
  HALVIX_PORTABLE void forEachHolding(const Triple<Real>& point, const Visit& visit) const
  {
    forEachAmong(0, count, point, visit);
  }

  /// Returns the block whose box holds a point, or else `none`. The boxes must not overlap.
  [[nodiscard]] HALVIX_PORTABLE Slot holderOf(const Triple<Real>& point, Slot none) const
  {
    int index = 0;
    for (auto split = nodes[0].split; split.axis >= 0; split = nodes[index].split)
    {
      const Real coordinate = point[split.axis];
      index = coordinate < split.plane ? index + 1 : split.upperChild;
    }
    Slot holder = none;
    forEachAmong(index, nodes[index].after, point, [&](int block) { holder = block; });
    return holder;
  }

private:
  template <class Visit>
  HALVIX_PORTABLE void forEachAmong(
    int begin, int end, const Triple<Real>& point, const Visit& visit) const
  {
    for (int index = begin; index < end;)
    {
      const BoxNode<Real> node = nodes[index];
      const bool holds = node.region.holds(point);
      if (holds && node.block >= 0)
      {
        visit(node.block);
      }
      index = holds ? index + 1 : node.after;
    }
  }
};

/// A bounding volume hierarchy over the blocks' boxes. It finds the boxes that hold a point in
/// logarithmic time, for any kind of decomposition.
class BoxTree
{
public:
  /// Empty boxes are included, since they have a volume once they are grown.
  explicit BoxTree(const std::vector<Box>& boxes);

  /// The first block other than `block` whose box overlaps `box`, if there is one.
  [[nodiscard]] std::optional<int> overlapping(int block, const Box& box) const;

  /// A copy for each subdomain, with the boxes grown by `width`.
  template <class Real>
  [[nodiscard]] PerSubdomain<BoxNode<Real>> copyTo(
    const Subdomains& subdomains, double width = 0) const
  {
    std::vector<BoxNode<Real>> nodes;
    nodes.reserve(nodes_.size());
    for (const Node& node : nodes_)
    {
      nodes.push_back({ Region<Real>::of(grown(node.box, width)), node.after, node.block });
    }
    for (std::size_t index = 0; index < nodes.size(); ++index)
    {
      for (int axis = 0; nodes[index].block < 0 && axis < 3; ++axis)
      {
        const BoxNode<Real>& lower = nodes[index + 1];
        if (const Real plane = nodes[lower.after].region.low[axis];
            lower.region.high[axis] <= plane)
        {
          nodes[index].split = { plane, axis, lower.after };
        }
      }
    }
    PerSubdomain<BoxNode<Real>> copies;
    for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
    {
      copies.push_back(subdomains[subdomain].copyOf(nodes));
    }
    return copies;
  }

private:
  struct Node
  {
    Box box;
    int after;
    int block;
  };

  std::vector<Node> nodes_;
};

template <class Real>
BoxSearch<Real> searchOn(const Partition& partition, const Buffer<BoxNode<Real>>& nodes)
{
  return { partition.address(nodes), static_cast<int>(nodes.size()) };
}

} // namespace halvix
