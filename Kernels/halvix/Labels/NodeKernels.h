// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Labels/Net.h"
#include "halvix/Mesh/Views.h"

namespace halvix::labels
{

/// From the middle of a node's cell, in voxels. The fourth value is 0, and makes it one vector.
struct alignas(16) Shift
{
  float along[4];
};

template <class Operation>
HALVIX_PORTABLE Shift combined(Shift one, Shift other, const Operation& operation)
{
#ifdef __CUDACC__
  HALVIX_UNROLL
  for (int axis = 0; axis < 4; ++axis)
  {
    one.along[axis] = operation(one.along[axis], other.along[axis]);
  }
#else
  // GCC does not find these vectors by itself.
  using Lanes = float __attribute__((vector_size(sizeof(Shift))));
  Lanes lanes[2];
  std::memcpy(&lanes[0], &one, sizeof one);
  std::memcpy(&lanes[1], &other, sizeof other);
  const Lanes result = operation(lanes[0], lanes[1]);
  std::memcpy(&one, &result, sizeof one);
#endif
  return one;
}

HALVIX_PORTABLE Shift operator+(Shift one, Shift other)
{
  return combined(one, other, [](auto a, auto b) { return a + b; });
}

HALVIX_PORTABLE Shift operator-(Shift one, Shift other)
{
  return combined(one, other, [](auto a, auto b) { return a - b; });
}

HALVIX_PORTABLE Shift operator*(Shift shift, float by)
{
  return combined(shift, { { by, by, by, by } }, [](auto a, auto b) { return a * b; });
}

/// The six ways out of a cell are numbered low i, high i, low j and so on.
struct Ways
{
  /// Those on which it is smoothed towards another node.
  std::uint8_t linked;

  /// Those on which a voxel lies that is alone along that axis.
  std::uint8_t thin;
};

/// The nodes on the last four ways, or -1. Those along i come just before and after a node.
struct alignas(16) Neighbors
{
  Local nodes[4];
};

/// For each word: connects its nodes. Where three labels meet in a line, nodes are smoothed along
/// that line only.
struct ConnectNodes
{
  Net net;
  Ways* ways;
  Neighbors* neighbors;

  /// What the four voxels on one side of a word's cells have.
  struct Side
  {
    Word edges;
    Word junctions;
    Word thin;
  };

  HALVIX_PORTABLE void operator()(Index word) const
  {
    const Word nodes = net.words[word].nodes;
    if (nodes == 0)
    {
      return;
    }
    const Place place = net.rows().placeOf(word);
    Side sides[6];
    Word onJunction = 0;
    Word onLine = 0;
    HALVIX_UNROLL
    for (int way = 0; way < 6; ++way)
    {
      sides[way] = sideOf(place, way);
      onLine |= onJunction & sides[way].junctions;
      onJunction |= sides[way].junctions;
    }
    Word linked[6];
    HALVIX_UNROLL
    for (int way = 0; way < 6; ++way)
    {
      // Only along k does the slab end where the image does not.
      const bool isThere = way < 4 || net.rows().contains(moved(place, 2, way % 2 * 2 - 1));
      linked[way] = isThere ? (onLine & sides[way].junctions) | (~onLine & sides[way].edges) : 0;
    }
    Index node = net.firstNodes[word];
    for (Word bits = nodes; bits != 0; bits &= bits - 1, ++node)
    {
      const int bit = lowestBit(bits);
      Ways own{};
      Neighbors others{};
      HALVIX_UNROLL
      for (int way = 0; way < 6; ++way)
      {
        const auto isLinked = static_cast<Local>(linked[way] >> bit & 1);
        own.linked |= isLinked << way;
        own.thin |= (sides[way].thin >> bit & 1) << way;
        if (way >= 2)
        {
          // A branch here would be mispredicted all the time.
          const Index step = Index{ isLinked } * (way % 2 * 2 - 1) * net.bitsPerStep(way / 2);
          others.nodes[way - 2] =
            static_cast<Local>(net.nodeAt(64 * word + bit + step)) | (isLinked - 1);
        }
      }
      ways[node] = own;
      neighbors[node] = others;
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Side sideOf(const Place& word, int way) const
  {
    const int axis = way / 2;
    const int second = (axis + 1) % 3;
    const int third = (axis + 2) % 3;
    // From a cell to the last of the four voxels.
    const Place last = moved({}, axis, way % 2 - 1);
    const Word a = facesNear(second, word, last);
    const Word b = facesNear(second, word, moved(last, third, -1));
    const Word c = facesNear(third, word, last);
    const Word d = facesNear(third, word, moved(last, second, -1));
    Side side{ a | b | c | d, (a & b & (c | d)) | (c & d & (a | b)), 0 };
    HALVIX_UNROLL
    for (int corner = 0; corner < 4; ++corner)
    {
      const Place voxel = moved(moved(last, second, -(corner % 2)), third, -(corner / 2));
      side.thin |= facesNear(axis, word, voxel) & facesNear(axis, word, moved(voxel, axis, 1));
    }
    return side;
  }

  /// For each cell of a word, whether there is a face `by` away, which is at most 1 along i.
  [[nodiscard]] HALVIX_PORTABLE Word facesNear(int axis, const Place& word, const Place& by) const
  {
    const Place row{ word[0], word[1] + by[1], word[2] + by[2] };
    const Word own = net.facesOf(axis, row, false);
    if (by[0] == 0)
    {
      return own;
    }
    const Word beside = net.facesOf(axis, moved(row, 0, by[0]), false);
    return by[0] < 0 ? own << 1 | beside >> 63 : own >> 1 | beside << 63;
  }
};

/// What follows from a node's linked ways.
struct Stencil
{
  /// Half the sum of the steps to the neighbours' cells.
  Shift steps;

  /// 1 if there is a neighbour on that way along i, else 0.
  float low;
  float high;
  float weight;

  static constexpr Index count = 64;

  static Stencil of(Index linked)
  {
    const auto has = [&](int way) { return static_cast<float>(linked >> way & 1); };
    return { { { (has(1) - has(0)) / 2, (has(3) - has(2)) / 2, (has(5) - has(4)) / 2, 0 } }, has(0),
      has(1), 1 / static_cast<float>(std::max(countBits(linked), 1)) };
  }
};

/// For each node: one step of Clenshaw's recurrence for mesh::windowedSinc, which overwrites the
/// older term. The last step gives the shift. There is a zero before and after the terms.
struct SmoothNodes
{
  const Ways* ways;
  const Neighbors* neighbors;
  const Stencil* stencils;
  const Shift* newer;
  Shift* older;
  float coefficient;
  bool isLast;

  HALVIX_PORTABLE void operator()(Index index) const { older[index] = termOf(index); }

  [[nodiscard]] HALVIX_PORTABLE Shift termOf(Index index) const
  {
    const Ways own = ways[index];
    const Stencil stencil = stencils[own.linked];
    const Neighbors others = neighbors[index];
    const Shift sum = newer[index - 1] * stencil.low + newer[index + 1] * stencil.high +
      newer[others.nodes[0]] + newer[others.nodes[1]] + newer[others.nodes[2]] +
      newer[others.nodes[3]];
    const Shift twice = newer[index] + sum * stencil.weight;
    const Shift rest = stencil.steps * (stencil.weight * coefficient) - older[index];
    return isLast ? confined(rest + twice * 0.5F, own.thin) : rest + twice;
  }

  /// No two nodes meet, and what is one voxel thick stays half a voxel thick.
  [[nodiscard]] static HALVIX_PORTABLE Shift confined(Shift shift, unsigned thinWays)
  {
    const auto reach = [&](int way) { return (thinWays >> way & 1) != 0 ? 0.25F : 0.45F; };
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      float& value = shift.along[axis];
      value = std::min(std::max(value, -reach(2 * axis)), reach(2 * axis + 1));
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
    Vector{ shift.along[0], shift.along[1], shift.along[2] };
}

/// For each word from `firstWord` on: writes the positions of its vertices.
struct PlaceVertices
{
  Net net;
  const Shift* shifts;
  Placement placement;
  Index firstWord;
  mesh::Triples points;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index word = firstWord + index;
    const Place first = net.cellOf(64 * word);
    Index vertex = net.firstVertices[word] - net.firstVertices[firstWord];
    for (Word bits = net.words[word].vertices; bits != 0; bits &= bits - 1)
    {
      const int bit = lowestBit(bits);
      const Shift shift = shifts[net.nodeAt(64 * word + bit)];
      points.set(
        vertex++, placement.origin + placement.along(indicesOf(moved(first, 0, bit), shift)));
    }
  }
};

} // namespace halvix::labels
