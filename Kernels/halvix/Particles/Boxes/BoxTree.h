// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Particles/Geometry.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Primitives/Vector.h"

namespace halvix::particles
{

/// Nodes lie in depth-first order, so a search needs no stack.
template <class Real>
struct alignas(16) BoxNode
{
  Region<Real> region;

  /// The node after those below this one.
  int after;

  /// -1 for a node with children.
  int block;

  /// A plane that parts its children, if there is one.
  struct alignas(16) KdNode
  {
    Real plane{};
    int axis = -1;
    int upperChild = 0;
  } node{};
};

/// A tree as kernels search it.
template <class Real>
struct BoxSearch
{
  const BoxNode<Real>* nodes;
  int count;

  /// Calls `visit(block)` for each box that holds a point.
  template <class Visit>
  HALVIX_PORTABLE void forEachHolding(const Point<Real>& point, const Visit& visit) const
  {
    forEachAmong(0, count, point, visit);
  }

  /// For boxes that do not overlap: the one that holds a point, or else `none`.
  [[nodiscard]] HALVIX_PORTABLE Slot holderOf(const Point<Real>& point, Slot none) const
  {
    int index = 0;
    for (auto node = nodes[0].node; node.axis >= 0; node = nodes[index].node)
    {
      const Real coordinate = along(node.axis, Triple<Real>{ point[0], point[1], point[2] });
      index = coordinate < node.plane ? index + 1 : node.upperChild;
    }
    Slot holder = none;
    forEachAmong(index, nodes[index].after, point, [&](int block) { holder = block; });
    return holder;
  }

private:
  template <class Visit>
  HALVIX_PORTABLE void forEachAmong(
    int begin, int end, const Point<Real>& point, const Visit& visit) const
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

/// A hierarchy of the bounds of the blocks' boxes, which finds those at a point in logarithmic
/// time, however they were made.
class BoxTree
{
public:
  /// Empty boxes take part too, since they have room once they are grown.
  explicit BoxTree(const std::vector<Box>& boxes);

  /// The first box that shares room with box number `block`, if one does.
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
          nodes[index].node = { plane, axis, lower.after };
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

} // namespace halvix::particles
