// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/Geometry.h"

#include <optional>
#include <vector>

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

  /// Where the lower child ends and the upper one begins, on the axis where they overlap least.
  /// `axis` is -1 for a leaf.
  struct alignas(16) Split
  {
    Real lowerEnd{};
    Real upperStart{};
    int axis = -1;
    int upperChild = 0;
  } split{};
};

/// A view of the nodes of a BoxTree, which must have at least one box.
template <class Real>
struct BoxSearch
{
  const BoxNode<Real>* nodes;
  int count;

  /// Calls `visit(block)` for each box among the nodes [begin, end) for which `meets(region)`
  /// holds. It must then also hold for any larger region.
  template <class Meets, class Visit>
  HALVIX_PORTABLE void query(int begin, int end, const Meets& meets, const Visit& visit) const
  {
    for (int index = begin; index < end;)
    {
      const BoxNode<Real> node = nodes[index];
      const bool isMet = meets(node.region);
      if (isMet && node.block >= 0)
      {
        visit(node.block);
      }
      index = isMet ? index + 1 : node.after;
    }
  }

  /// Calls `visit(block)` for each box that holds a point.
  template <class Visit>
  HALVIX_PORTABLE void forEachHolding(const Triple<Real>& point, const Visit& visit) const
  {
    const auto holds = [&](const Region<Real>& region) { return region.holds(point); };
    const int index = subtreeOf(point);
    query(index, nodes[index].after, holds, visit);
  }

  /// The deepest node to which the splits lead a point. No box outside it holds the point.
  [[nodiscard]] HALVIX_PORTABLE int subtreeOf(const Triple<Real>& point) const
  {
    int index = 0;
    for (auto split = nodes[0].split; split.axis >= 0; split = nodes[index].split)
    {
      const Real coordinate = point[split.axis];
      if (coordinate >= split.upperStart && coordinate < split.lowerEnd)
      {
        break;
      }
      index = coordinate < split.upperStart ? index + 1 : split.upperChild;
    }
    return index;
  }

  /// Returns the block whose box holds a point, or else `none`. The boxes must not overlap.
  [[nodiscard]] HALVIX_PORTABLE Slot holderOf(const Triple<Real>& point, Slot none) const
  {
    Slot holder = none;
    forEachHolding(point, [&](int block) { holder = block; });
    return holder;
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

  /// The nodes for a search among points of type Real, with the boxes grown by `widths`.
  template <class Real>
  [[nodiscard]] std::vector<BoxNode<Real>> nodesFor(const Point& widths = {}) const
  {
    const auto rounded = [&](const BoxNode<double>& node) -> BoxNode<Real> {
      return { Region<Real>::of(grown(node.region.box(), widths)), node.after, node.block };
    };
    std::vector<BoxNode<Real>> nodes = mapped(nodes_, rounded);
    for (std::size_t index = 0; index < nodes.size(); ++index)
    {
      for (int axis = 0; nodes[index].block < 0 && axis < 3; ++axis)
      {
        const BoxNode<Real>& lower = nodes[index + 1];
        const Real lowerEnd = lower.region.high[axis];
        const Real upperStart = nodes[lower.after].region.low[axis];
        if (auto& split = nodes[index].split;
            axis == 0 || lowerEnd - upperStart < split.lowerEnd - split.upperStart)
        {
          split = { lowerEnd, upperStart, axis, lower.after };
        }
      }
    }
    return nodes;
  }

private:
  std::vector<BoxNode<double>> nodes_;
};

template <class Real>
BoxSearch<Real> searchOn(const Partition& partition, const Buffer<BoxNode<Real>>& nodes)
{
  return { partition.address(nodes), static_cast<int>(nodes.size()) };
}

} // namespace halvix
