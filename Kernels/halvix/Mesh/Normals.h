// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/LocalMesh.h"

namespace halvix::mesh
{

/// For each point, the sum of the normals of its faces, weighted by their areas. The bits do not
/// depend on the order of the faces.
Buffer<Vector> sumNormals(Partition& partition, const FaceView& faces, Index faceCount,
  const Lists& corners, const Triples& positions);

/// -1 if a sample of the piece's own normals mostly points against the turn of its cells, else 1.
double sideOfNormals(const PolyMesh& piece);

/// A unit normal for each cell, times `side`, as floats in host memory. It is 0 without an area.
Array cellNormalsOf(const PolyMesh& piece, double side);

HALVIX_PORTABLE double largestOf(const Vector& a)
{
  return std::max(std::max(fabs(a.x), fabs(a.y)), fabs(a.z));
}

/// The zero vector stays as it is.
HALVIX_PORTABLE Vector unitOf(const Vector& a)
{
  const double largest = largestOf(a);
  if (!(largest >= DBL_MIN && largest <= DBL_MAX))
  {
    return {};
  }
  const Vector scaled = a * (1 / largest);
  return scaled * (1 / sqrt(squaredLength(scaled)));
}

struct FindFaceNormals
{
  FaceView faces;
  Triples positions;
  Vector* normals;

  HALVIX_PORTABLE void operator()(Index face) const
  {
    normals[face] = faces.areaNormal(face, positions);
  }
};

/// The sum of `termOf(item)`. The terms are cut to integers, which add alike in any order.
template <class Items, class TermOf>
HALVIX_PORTABLE Vector sumInAnyOrder(const Items& items, const TermOf& termOf)
{
  double largest = 0;
  for (const auto& item : items)
  {
    largest = std::max(largest, largestOf(termOf(item)));
  }
  const double unit = largest * 0x1p-30;
  Triple<Index> sum{};
  if (unit >= DBL_MIN && unit <= DBL_MAX)
  {
    const double scale = 1 / unit;
    for (const auto& item : items)
    {
      const Vector term = termOf(item) * scale;
      sum = { sum.x + static_cast<Local>(term.x), sum.y + static_cast<Local>(term.y),
        sum.z + static_cast<Local>(term.z) };
    }
  }
  return Vector{ static_cast<double>(sum.x), static_cast<double>(sum.y),
    static_cast<double>(sum.z) } *
    unit;
}

/// For each point.
struct SumFaceNormals
{
  FaceView faces;
  ListsView corners;
  const Vector* faceNormals;
  Vector* sums;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    sums[point] = sumInAnyOrder(
      corners[point], [&](Local corner) { return faceNormals[faces.faceOf(corner)]; });
  }
};

} // namespace halvix::mesh
