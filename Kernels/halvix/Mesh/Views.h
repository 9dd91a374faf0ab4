// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Slot.h"
#include "halvix/Primitives/Vector.h"

/// What kernels see of a mesh.
namespace halvix::mesh
{

/// Triples of floats or of doubles. The choice is made at run time, so that one kernel serves both.
struct Triples
{
  void* data = nullptr;
  bool isDouble = false;

  [[nodiscard]] HALVIX_PORTABLE Vector operator[](Index at) const
  {
    return isDouble ? static_cast<const Vector*>(data)[at]
                    : vectorOf(static_cast<const Triple<float>*>(data)[at]);
  }

  HALVIX_PORTABLE void set(Index at, const Vector& value) const
  {
    if (isDouble)
    {
      static_cast<Vector*>(data)[at] = value;
    }
    else
    {
      static_cast<Triple<float>*>(data)[at] = { static_cast<float>(value.x),
        static_cast<float>(value.y), static_cast<float>(value.z) };
    }
  }
};

/// Integers of 32 or 64 bits.
struct Indices
{
  void* data = nullptr;
  bool isWide = false;

  [[nodiscard]] HALVIX_PORTABLE Index operator[](Index at) const
  {
    return isWide ? static_cast<const Index*>(data)[at] : static_cast<const Local*>(data)[at];
  }

  HALVIX_PORTABLE void set(Index at, Index value) const
  {
    if (isWide)
    {
      static_cast<Index*>(data)[at] = value;
    }
    else
    {
      static_cast<Local*>(data)[at] = static_cast<Local>(value);
    }
  }
};

/// Cells of one kind, as the caller has them.
struct CellView
{
  Indices connectivity;

  /// Without data, each cell has `corners` points.
  Indices offsets;
  Index corners = 3;
  Index count = 0;

  [[nodiscard]] HALVIX_PORTABLE Index begin(Index cell) const
  {
    return offsets.data ? offsets[cell] : cell * corners;
  }
};

/// A face is a polygon, a line segment or a vertex. A corner is an index into `points`.
struct FaceView
{
  Local* points;

  /// Both are null if all faces are triangles.
  const Local* offsets;
  const Local* faceOfCorner;

  [[nodiscard]] HALVIX_PORTABLE Local begin(Index face) const
  {
    return offsets ? offsets[face] : static_cast<Local>(3 * face);
  }

  [[nodiscard]] HALVIX_PORTABLE Local faceOf(Local corner) const
  {
    return offsets ? faceOfCorner[corner] : corner / 3;
  }

  /// Calls `visit(a, b, c)` with the positions of each triangle of a fan over a face.
  template <class Visit>
  HALVIX_PORTABLE void forEachTriangle(
    Index face, const Triples& positions, const Visit& visit) const
  {
    const Local first = begin(face);
    const Vector apex = positions[points[first]];
    for (Local corner = first + 2, end = begin(face + 1); corner < end; ++corner)
    {
      visit(apex, positions[points[corner - 1]], positions[points[corner]]);
    }
  }

  /// The face's normal, with twice its area as the length.
  [[nodiscard]] HALVIX_PORTABLE Vector areaNormal(Index face, const Triples& positions) const
  {
    Vector sum{};
    forEachTriangle(face, positions,
      [&](const Vector& a, const Vector& b, const Vector& c) { sum = sum + cross(b - a, c - a); });
    return sum;
  }
};

template <class T>
struct Span
{
  T* first;
  T* last;

  [[nodiscard]] HALVIX_PORTABLE T* begin() const { return first; }
  [[nodiscard]] HALVIX_PORTABLE T* end() const { return last; }
  [[nodiscard]] HALVIX_PORTABLE Local size() const { return static_cast<Local>(last - first); }
};

/// A list for each point, with all lists end to end.
struct ListsView
{
  const Local* starts;
  Local* items;

  [[nodiscard]] HALVIX_PORTABLE Span<Local> operator[](Index point) const
  {
    return { items + starts[point], items + starts[point + 1] };
  }
};

/// An edge, seen from one of its ends.
struct Edge
{
  enum Kind : Slot
  {
    /// Two polygons meet in it.
    Inner,

    /// It has one polygon, or is a line segment.
    Border,

    /// More meet in it.
    Junction
  };

  Slot bits;

  [[nodiscard]] HALVIX_PORTABLE Local farEnd() const { return static_cast<Local>(bits >> 2); }
  [[nodiscard]] HALVIX_PORTABLE Kind kind() const { return static_cast<Kind>(bits & 3); }
};

/// The most points that a rank can have, since an Edge needs two bits of a Slot.
constexpr Index mostPoints = Index{ 1 } << 30;

/// What a point lies on, as bits.
enum PointTraits : std::uint8_t
{
  OnFace = 1,
  OnVertexCell = 2,
  OnBorder = 4,
  OnJunction = 8,

  /// An edge with an odd number of polygons, so that the surface bounds no solid.
  OnOpenEdge = 16,

  /// An edge along which more polygons run in one direction than in the other.
  OnUnbalancedEdge = 32,

  /// Two polygons that have the same corner there, and face the same way.
  OnDoubledFace = 64
};

/// Each point's edges, by ascending far end.
struct EdgeView
{
  /// The starts of the points' lists of corners. A corner has room for two edges.
  const Local* starts;
  Edge* edges;
  Local* counts;
  std::uint8_t* traits;

  [[nodiscard]] HALVIX_PORTABLE Span<Edge> operator[](Index point) const
  {
    Edge* const first = edges + 2 * Index{ starts[point] };
    return { first, first + counts[point] };
  }
};

/// The points that a subdomain owns. The others are ghosts.
struct OwnRange
{
  Local first = 0;
  Local count = 0;

  [[nodiscard]] HALVIX_PORTABLE bool holds(Index point) const
  {
    return point >= first && point < first + count;
  }
};

} // namespace halvix::mesh
