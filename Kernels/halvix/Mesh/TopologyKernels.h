// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/Views.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/PartitionPoint.h"
#include "halvix/Primitives/SerialSort.h"

namespace halvix::mesh
{

/// For each triangle: turns the numbers of its points in their piece into those in the rank, and
/// notes whether one is out of range.
struct NumberInRank
{
  Local* points;

  /// The first triangle and the first point of each piece, and the totals.
  const Index* firstFaces;
  const Index* firstPoints;
  Index pieces;
  Local* isFaulty;

  HALVIX_PORTABLE void operator()(Index face) const
  {
    const Index piece =
      partitionPoint(pieces - 1, [&](Index other) { return firstFaces[other + 1] <= face; });
    const Index first = firstPoints[piece];
    for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
    {
      if (points[corner] < 0 || first + points[corner] >= firstPoints[piece + 1])
      {
        atomic::store(isFaulty, 1);
      }
      else if (first > 0)
      {
        points[corner] += static_cast<Local>(first);
      }
    }
  }
};

/// For each point: notes whether it is not finite.
struct CheckFinite
{
  Triples positions;
  Local* isFaulty;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if (!isFinite(positions[point]))
    {
      atomic::store(isFaulty, 1);
    }
  }
};

/// For each face: enters it at its corners.
struct SpreadFaces
{
  const Local* offsets;
  Local* faceOfCorner;

  HALVIX_PORTABLE void operator()(Index face) const
  {
    for (Local corner = offsets[face]; corner < offsets[face + 1]; ++corner)
    {
      faceOfCorner[corner] = static_cast<Local>(face);
    }
  }
};

/// For each corner: counts it at its point, and notes how many came before it there.
struct CountCorners
{
  const Local* points;
  Local* counts;
  Local* places;

  HALVIX_PORTABLE void operator()(Index corner) const
  {
    places[corner] = atomic::increment(counts + points[corner]);
  }
};

/// For each corner: enters it in its point's list.
struct ListCorners
{
  const Local* points;
  const Local* places;
  ListsView corners;

  HALVIX_PORTABLE void operator()(Index corner) const
  {
    corners.items[corners.starts[points[corner]] + places[corner]] = static_cast<Local>(corner);
  }
};

/// For each point: lists its edges, and finds its traits.
struct ListEdges
{
  FaceView faces;
  ListsView corners;
  EdgeView edges;

  enum Use : Slot
  {
    Outward,
    Inward,
    Segment
  };

  HALVIX_PORTABLE void operator()(Index point) const
  {
    Edge* const list = edges.edges + 2 * Index{ edges.starts[point] };
    unsigned traits = 0;
    const Index uses = listUses(point, list, traits);
    sortNumbersSerially<24>(list, uses);
    Local count = 0;
    for (Index next = 0; next < uses;)
    {
      const Slot farEnd = list[next].bits >> 2;
      Index balance = 0;
      Index polygons = 0;
      bool isSegment = false;
      for (; next < uses && list[next].bits >> 2 == farEnd; ++next)
      {
        const Slot use = list[next].bits & 3;
        isSegment = isSegment || use == Segment;
        polygons += use != Segment;
        balance += (use == Outward) - (use == Inward);
      }
      const Edge::Kind kind = polygons + isSegment == 1 ? Edge::Border
        : polygons > 2 || isSegment                     ? Edge::Junction
                                                        : Edge::Inner;
      list[count++].bits = farEnd << 2 | kind;
      traits |= (kind == Edge::Border ? OnBorder : 0) | (kind == Edge::Junction ? OnJunction : 0) |
        (polygons % 2 == 1 ? OnOpenEdge : 0) | (balance != 0 ? OnUnbalancedEdge : 0);
    }
    traits |= (traits & OnJunction) != 0 && hasDoubledCorner(point) ? OnDoubledFace : 0;
    edges.counts[point] = count;
    edges.traits[point] = static_cast<std::uint8_t>(traits);
  }

  struct Neighbors
  {
    Local next;
    Local previous;
    Local size;
  };

  /// The points beside a corner in its face, and the face's size.
  [[nodiscard]] HALVIX_PORTABLE Neighbors neighborsOf(Local corner) const
  {
    const Local face = faces.faceOf(corner);
    const Local first = faces.begin(face);
    const Local size = faces.begin(face + 1) - first;
    return { faces.points[corner + 1 < first + size ? corner + 1 : first],
      faces.points[corner > first ? corner - 1 : first + size - 1], size };
  }

  /// This takes quadratic time, so it gives up on a large fan. Another point of the face will do.
  [[nodiscard]] HALVIX_PORTABLE bool hasDoubledCorner(Index point) const
  {
    const Span<Local> own = corners[point];
    bool isDoubled = false;
    for (const Local* one = own.first; own.size() <= 64 && one < own.last; ++one)
    {
      const auto [next, previous, size] = neighborsOf(*one);
      const bool isProper = size > 2 && next != previous && next != point && previous != point;
      for (const Local* other = own.first; isProper && other < one; ++other)
      {
        const Neighbors rival = neighborsOf(*other);
        isDoubled = isDoubled || (rival.next == next && rival.previous == previous);
      }
    }
    return isDoubled;
  }

  /// Lists each use of an edge by a face, and returns their number.
  HALVIX_PORTABLE Index listUses(Index point, Edge* list, unsigned& traits) const
  {
    Index count = 0;
    const auto add = [&](Local farEnd, Use use)
    {
      if (farEnd != point)
      {
        list[count++].bits = static_cast<Slot>(farEnd) << 2 | use;
      }
    };
    for (const Local corner : corners[point])
    {
      const auto [next, previous, size] = neighborsOf(corner);
      traits |= size == 1 ? OnFace | OnVertexCell : OnFace;
      if (size == 2)
      {
        add(next, Segment);
      }
      // A triangle that names a point twice would make a junction of the edge that it lies in.
      else if (size > 3 || (next != point && previous != point && next != previous))
      {
        add(next, Outward);
        add(previous, Inward);
      }
    }
    return count;
  }
};

} // namespace halvix::mesh
