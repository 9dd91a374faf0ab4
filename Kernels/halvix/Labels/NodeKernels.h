// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Labels/Net.h"
#include "halvix/Mesh/Views.h"

namespace halvix::labels
{

/// From the middle of a node's cell, in voxels.
using Shift = Triple<float>;

/// The six ways out of a cell are numbered low i, high i, low j and so on.
struct Node
{
  /// The nodes that it is smoothed towards. The others are -1.
  Local neighbors[6];

  /// The ways on which a voxel lies that is alone along that axis.
  std::uint32_t thinWays;
};

/// For each node. Where three labels meet in a line, nodes are smoothed along that line only.
struct ConnectNodes
{
  Net net;
  const Index* bits;
  Node* nodes;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Place cell = net.cellOf(bits[index]);
    Node node{};
    unsigned edges = 0;
    unsigned junctions = 0;
    HALVIX_UNROLL
    for (int way = 0; way < 6; ++way)
    {
      // The last of the four voxels on that side of the cell.
      const Place last = moved(cell, way / 2, way % 2 - 1);
      const int quads = quadsAround(last, way / 2);
      edges |= (quads > 0 ? 1U : 0U) << way;
      junctions |= (quads > 2 ? 1U : 0U) << way;
      node.thinWays |= (hasThinVoxel(last, way / 2) ? 1U : 0U) << way;
    }
    const unsigned ways = countBits(junctions) > 1 ? junctions : edges;
    HALVIX_UNROLL
    for (int way = 0; way < 6; ++way)
    {
      const Place other = moved(cell, way / 2, way % 2 * 2 - 1);
      const bool isThere = (ways >> way & 1) != 0 && net.cells.contains(other);
      node.neighbors[way] = isThere ? static_cast<Local>(net.nodeAt(net.bitOf(other))) : -1;
    }
    nodes[index] = node;
  }

  [[nodiscard]] HALVIX_PORTABLE int quadsAround(const Place& last, int axis) const
  {
    const int second = (axis + 1) % 3;
    const int third = (axis + 2) % 3;
    return net.hasFace(second, last) + net.hasFace(second, moved(last, third, -1)) +
      net.hasFace(third, last) + net.hasFace(third, moved(last, second, -1));
  }

  [[nodiscard]] HALVIX_PORTABLE bool hasThinVoxel(const Place& last, int axis) const
  {
    bool has = false;
    for (int corner = 0; corner < 4; ++corner)
    {
      const Place voxel =
        moved(moved(last, (axis + 1) % 3, -(corner % 2)), (axis + 2) % 3, -(corner / 2));
      has = has || (net.hasFace(axis, voxel) && net.hasFace(axis, moved(voxel, axis, 1)));
    }
    return has;
  }
};

/// For each node: one step of Clenshaw's recurrence for mesh::windowedSinc, which overwrites the
/// older term. The last step gives the shift.
struct SmoothNodes
{
  const Node* nodes;
  const Shift* newer;
  Shift* older;
  float coefficient;
  bool isLast;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Node node = nodes[index];
    Shift sum{};
    Shift ways{};
    int count = 0;
    HALVIX_UNROLL
    for (int way = 0; way < 6; ++way)
    {
      if (node.neighbors[way] >= 0)
      {
        sum = sum + newer[node.neighbors[way]];
        ways[way / 2] += way % 2 == 0 ? -0.5F : 0.5F;
        ++count;
      }
    }
    const float weight = 1 / static_cast<float>(std::max(count, 1));
    const Shift twice = newer[index] + sum * weight;
    const Shift rest = ways * (weight * coefficient) - older[index];
    older[index] = isLast ? confined(rest + twice * 0.5F, node.thinWays) : rest + twice;
  }

  /// No two nodes meet, and what is one voxel thick stays half a voxel thick.
  [[nodiscard]] static HALVIX_PORTABLE Shift confined(Shift shift, unsigned thinWays)
  {
    const auto reach = [&](int way) { return (thinWays >> way & 1) != 0 ? 0.25F : 0.45F; };
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      shift[axis] = std::min(std::max(shift[axis], -reach(2 * axis)), reach(2 * axis + 1));
    }
    return shift;
  }
};

/// Where the voxels lie.
struct Placement
{
  Vector origin;
  Vector steps[3];

  [[nodiscard]] HALVIX_PORTABLE Vector along(const Vector& indices) const
  {
    return steps[0] * indices.x + steps[1] * indices.y + steps[2] * indices.z;
  }
};

HALVIX_PORTABLE Vector indicesOf(const Place& cell, const Shift& shift)
{
  return Vector{ static_cast<double>(cell[0]) - 0.5, static_cast<double>(cell[1]) - 0.5,
    static_cast<double>(cell[2]) - 0.5 } +
    vectorOf(shift);
}

/// For each node from `firstNode` on: writes its position, if it is a vertex.
struct PlaceVertices
{
  Net net;
  const Index* bits;
  const Shift* shifts;
  Placement placement;
  Index firstNode;
  Index firstVertex;
  mesh::Triples points;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index bit = bits[firstNode + index];
    if ((net.words[bit >> 6].vertices >> (bit & 63) & 1) != 0)
    {
      points.set(net.vertexAt(bit) - firstVertex,
        placement.origin + placement.along(indicesOf(net.cellOf(bit), shifts[firstNode + index])));
    }
  }
};

} // namespace halvix::labels
