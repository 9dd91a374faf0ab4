// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Mesh/Views.h"
#include "halvix/Primitives/Bits.h"

namespace halvix::surfaces
{

/// For each point: gives it its first neighbour as a parent, if that comes before it.
struct StartParts
{
  mesh::EdgeView edges;
  mesh::OwnRange own;
  UnionFind sets;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    const auto self = static_cast<Local>(point);
    const bool isUsed = (edges.traits[point] & mesh::OnFace) != 0 || !own.holds(point);
    const Local first = edges[point].size() > 0 ? edges[point].first->farEnd() : self;
    sets.parents[point] = isUsed ? std::min(first, self) : noComponent;
  }
};

/// For each face.
struct UniteCorners
{
  mesh::FaceView faces;
  UnionFind sets;

  HALVIX_PORTABLE void operator()(Index face) const
  {
    for (Local corner = faces.begin(face) + 1; corner < faces.begin(face + 1); ++corner)
    {
      sets.unite(faces.points[corner - 1], faces.points[corner]);
    }
  }
};

/// For each face: its label, if the subdomain owns it.
struct LabelFaces
{
  mesh::FaceView faces;
  mesh::OwnRange own;
  const Local* labels;
  Local* faceLabels;

  HALVIX_PORTABLE void operator()(Index face) const
  {
    const Local first = faces.points[faces.begin(face)];
    faceLabels[face] = own.holds(first) ? labels[first] : noComponent;
  }
};

/// The greatest of some doubles, as an integer that starts as zero bytes.
struct Greatest
{
  std::uint64_t key = 0;

  HALVIX_PORTABLE void add(double value) { key = std::max(key, orderedKeyOf(value + 0)); }

  HALVIX_PORTABLE void addTo(Greatest& total) const { atomic::max(&total.key, key); }
  [[nodiscard]] double value() const { return doubleOfKey(key); }
};

/// A sum of terms below 4 in fixed point, which is the same in any order.
struct FixedSum
{
  Index high = 0;
  Index low = 0;

  HALVIX_PORTABLE void add(double term)
  {
    const auto whole = static_cast<Local>(term * 0x1p28);
    high += whole;
    low += static_cast<Local>((term * 0x1p28 - whole) * 0x1p30);
  }

  HALVIX_PORTABLE void addTo(FixedSum& total) const
  {
    atomic::add(&total.high, high);
    atomic::add(&total.low, low);
  }

  [[nodiscard]] double value() const
  {
    // The carry makes the rounding depend on the sum alone.
    constexpr Index radix = Index{ 1 } << 30;
    const Index whole = high + low / radix;
    return (static_cast<double>(whole) + static_cast<double>(low % radix) / radix) * 0x1p-28;
  }
};

/// A Counter of Components for points.
struct SurveyPoints
{
  struct Totals
  {
    /// The least coordinates and the least number are negated.
    Greatest low[3];
    Greatest high[3];
    Greatest firstNumber;
    std::uint32_t traits = 0;
    std::uint32_t padding = 0;

    HALVIX_PORTABLE void addTo(Totals& total) const
    {
      for (int axis = 0; axis < 3; ++axis)
      {
        low[axis].addTo(total.low[axis]);
        high[axis].addTo(total.high[axis]);
      }
      firstNumber.addTo(total.firstNumber);
      if (traits != 0)
      {
        atomic::setBits(&total.traits, traits);
      }
    }
  };

  mesh::Triples positions;
  const std::uint8_t* traits;
  mesh::OwnRange own;
  Index numberOfFirst;

  HALVIX_PORTABLE void operator()(Index point, Local /*label*/, Totals& totals) const
  {
    if (own.holds(point))
    {
      const Vector position = positions[point];
      HALVIX_UNROLL
      for (int axis = 0; axis < 3; ++axis)
      {
        totals.low[axis].add(-position[axis]);
        totals.high[axis].add(position[axis]);
      }
      totals.firstNumber.add(-static_cast<double>(numberOfFirst + point - own.first));
      totals.traits |=
        traits[point] & (mesh::OnOpenEdge | mesh::OnUnbalancedEdge | mesh::OnDoubledFace);
    }
  }
};

/// A Counter of Components: the negated least coordinate along an axis, among the points that equal
/// the part's least point along the earlier axes.
struct FindLeastPoint
{
  using Totals = Greatest;

  mesh::Triples positions;
  const Vector* least;
  int axis;

  HALVIX_PORTABLE void operator()(Index point, Local label, Greatest& totals) const
  {
    const Vector position = positions[point];
    if (position.x == least[label].x && (axis == 1 || position.y == least[label].y))
    {
      totals.add(-position[axis]);
    }
  }
};

/// A cube around a part. Sums are taken in its coordinates, so that neither the units nor the
/// distance from the origin cost any digits.
struct Frame
{
  Vector center;

  /// The reciprocal of the side, which is a power of two.
  double scale;
};

/// A Counter of Components for faces.
struct MeasureFaces
{
  struct Totals
  {
    /// Twice the area, six times the volume, and six times the area's first moments.
    FixedSum area;
    FixedSum volume;
    FixedSum moments[3];
    Index polygons = 0;

    HALVIX_PORTABLE void addTo(Totals& total) const
    {
      area.addTo(total.area);
      volume.addTo(total.volume);
      for (int axis = 0; axis < 3; ++axis)
      {
        moments[axis].addTo(total.moments[axis]);
      }
      atomic::add(&total.polygons, polygons);
    }
  };

  mesh::FaceView faces;
  mesh::Triples positions;
  const Frame* frames;

  HALVIX_PORTABLE void operator()(Index face, Local label, Totals& totals) const
  {
    const Local size = faces.begin(face + 1) - faces.begin(face);
    totals.polygons += size > 2;
    const Frame frame = frames[label];
    // In a concave polygon, the triangles that face the other way count against the rest.
    const Vector facing = size > 3 ? faces.areaNormal(face, positions) : Vector{};
    faces.forEachTriangle(face, positions,
      [&](const Vector& first, const Vector& second, const Vector& third)
      {
        const Vector a = (first - frame.center) * frame.scale;
        const Vector b = (second - frame.center) * frame.scale;
        const Vector c = (third - frame.center) * frame.scale;
        const Vector normal = cross(b - a, c - a);
        const double area = sqrt(squaredLength(normal)) * (dot(normal, facing) < 0 ? -1 : 1);
        const Vector moment = (a + b + c) * area;
        totals.area.add(area);
        totals.volume.add(dot(a, normal));
        totals.moments[0].add(moment.x);
        totals.moments[1].add(moment.y);
        totals.moments[2].add(moment.z);
      });
  }
};

/// For each own point: the number of its part, or -1 if that is dropped or it has none.
struct NumberPoints
{
  mesh::OwnRange own;
  const Local* representatives;
  const Local* labels;
  const Local* numbers;
  Local* parts;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Local label = labels[representatives ? representatives[index] : own.first + index];
    parts[index] = label == noComponent ? -1 : numbers[label];
  }
};

} // namespace halvix::surfaces
