// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/Normals.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/SerialSort.h"

namespace halvix::surfaces
{

/// For each own point: counts the neighbours that it is smoothed towards or, if `stencils` has room
/// for them, lists them. A point without any stays where it is.
struct ListStencils
{
  mesh::Triples positions;
  mesh::EdgeView edges;
  Local firstOwn;
  bool smoothBorders;
  Local* counts;
  mesh::ListsView stencils;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index point = firstOwn + index;
    const unsigned traits = edges.traits[point];
    const mesh::Edge::Kind kind = (traits & mesh::OnJunction) != 0 ? mesh::Edge::Junction
      : (traits & mesh::OnBorder) != 0                             ? mesh::Edge::Border
                                                                   : mesh::Edge::Inner;
    if (!stencils.items)
    {
      counts[index] = sizeOfStencil(point, traits, kind);
    }
    else if (const mesh::Span<Local> stencil = stencils[index]; stencil.size() > 0)
    {
      Local* next = stencil.first;
      for (const mesh::Edge edge : edges[point])
      {
        if (edge.kind() == kind)
        {
          *next++ = edge.farEnd();
        }
      }
      // The order of a sum must not depend on how the pieces number their points.
      sortSerially(stencil.first, stencil.size(),
        [&](Local one, Local other)
        {
          const Vector a = positions[one];
          const Vector b = positions[other];
          return a.x != b.x ? a.x < b.x
            : a.y != b.y    ? a.y < b.y
            : a.z != b.z    ? a.z < b.z
                            : one < other;
        });
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Local sizeOfStencil(
    Index point, unsigned traits, mesh::Edge::Kind kind) const
  {
    const bool isOnBorder = (traits & mesh::OnBorder) != 0;
    if ((traits & mesh::OnVertexCell) != 0 ||
      (isOnBorder && (!smoothBorders || kind == mesh::Edge::Junction)))
    {
      return 0;
    }
    if (kind == mesh::Edge::Inner)
    {
      return edges[point].size();
    }
    Local count = 0;
    Vector last{};
    double straightness = 0;
    for (const mesh::Edge edge : edges[point])
    {
      if (edge.kind() == kind)
      {
        const Vector direction = mesh::unitOf(positions[edge.farEnd()] - positions[point]);
        straightness = -dot(direction, last);
        last = direction;
        ++count;
      }
    }
    constexpr double cosineOf15Degrees = 0.9659258262890683;
    return count < 2 || (isOnBorder && (count > 2 || straightness < cosineOf15Degrees)) ? 0 : count;
  }
};

/// What the steps work on. With W as the operator that takes a point half way to the mean of its
/// stencil, `pull` is W x - x. Only differences are stored, so that a surface far from the origin
/// loses no digits.
template <class Real>
struct Recurrence
{
  mesh::ListsView stencils;
  Local firstOwn;
  Triple<Real>* pull;

  /// The last two terms of Clenshaw's recurrence, for all points. A step overwrites the older.
  const Triple<Real>* newer;
  Triple<Real>* older;
};

/// For each own point: finds its pull.
template <class Real>
struct FindPulls
{
  Recurrence<Real> terms;
  const Triple<Real>* positions;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const mesh::Span<Local> stencil = terms.stencils[index];
    Triple<Real> sum{};
    for (const Local other : stencil)
    {
      sum = sum + (positions[other] - positions[terms.firstOwn + index]);
    }
    terms.pull[index] = sum * (Real{ 0.5 } / static_cast<Real>(std::max(stencil.size(), 1)));
  }
};

/// For each own point: one step of the recurrence. The last step adds the result to `positions`.
template <class Real>
struct Step
{
  Recurrence<Real> terms;
  Real coefficient;
  const Triple<Real>* positions;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index point = terms.firstOwn + index;
    const mesh::Span<Local> stencil = terms.stencils[index];
    Triple<Real> sum{};
    for (const Local other : stencil)
    {
      sum = sum + terms.newer[other];
    }
    const Triple<Real> twice =
      terms.newer[point] + sum * (Real{ 1 } / static_cast<Real>(std::max(stencil.size(), 1)));
    const Triple<Real> rest = terms.pull[index] * coefficient - terms.older[point];
    terms.older[point] = positions ? positions[point] + (rest + twice * Real{ 0.5 }) : rest + twice;
  }
};

/// A reduction over the own faces: twice their area before and after, and how many have shrunk.
struct CompareAreas
{
  struct Value
  {
    double before = 0;
    double after = 0;
    Index shrunk = 0;

    HALVIX_PORTABLE void merge(const Value& other)
    {
      before += other.before;
      after += other.after;
      shrunk += other.shrunk;
    }
  };

  mesh::FaceView faces;
  mesh::OwnRange own;
  mesh::Triples before;
  mesh::Triples after;

  HALVIX_PORTABLE void operator()(Index face, Value& value) const
  {
    if (own.holds(faces.points[faces.begin(face)]))
    {
      const double first = sqrt(squaredLength(faces.areaNormal(face, before)));
      const double last = sqrt(squaredLength(faces.areaNormal(face, after)));
      value.merge({ first, last, last < first / 5 });
    }
  }
};

/// A Counter of Components for faces.
struct CountShrunkFaces
{
  struct Totals
  {
    Index faces = 0;
    Index shrunk = 0;

    HALVIX_PORTABLE void addTo(Totals& total) const
    {
      atomic::add(&total.faces, faces);
      atomic::add(&total.shrunk, shrunk);
    }
  };

  CompareAreas compare;

  HALVIX_PORTABLE void operator()(Index face, Local /*label*/, Totals& totals) const
  {
    CompareAreas::Value value;
    compare(face, value);
    ++totals.faces;
    totals.shrunk += value.shrunk;
  }
};

} // namespace halvix::surfaces
