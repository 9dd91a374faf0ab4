#pragma once

#include "halvix/Particles/Geometry.h"
#include "halvix/Runtime/Pieces.h"
#include "halvix/Runtime/Slot.h"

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
};

/// A tree as kernels search it.
template <class Real>
struct BoxSearch
{
  const BoxNode<Real>* nodes;
  int count;

  /// Calls `visit(block)` for each box that holds a point, for as long as it returns true.
  template <class Visit>
  HALVIX_PORTABLE void forEachHolding(const Point<Real>& point, const Visit& visit) const
  {
    for (int index = 0; index < count;)
    {
      const BoxNode<Real> node = nodes[index];
      const bool holds = node.region.holds(point);
      if (holds && node.block >= 0 && !visit(node.block))
      {
        return;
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

  /// A copy for each shard, with the boxes grown by `width`.
  template <class Real>
  [[nodiscard]] Spread<BoxNode<Real>> copyTo(const Pieces& shards, double width = 0) const
  {
    std::vector<BoxNode<Real>> nodes;
    nodes.reserve(nodes_.size());
    for (const Node& node : nodes_)
    {
      nodes.push_back({ Region<Real>::of(grown(node.box, width)), node.after, node.block });
    }
    Spread<BoxNode<Real>> copies;
    for (int shard = 0; shard < shards.size(); ++shard)
    {
      copies.push_back(shards[shard].copyOf(nodes));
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
