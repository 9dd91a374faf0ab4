// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Field.h"
#include "halvix/Unstructured/TopologyKernels.h"

namespace halvix::mesh_contour
{

using unstructured::Cell;
using unstructured::MeshView;

/// Where a point lies with respect to the isovalue. Together, a crossed cell's points are Crossed.
enum Side : std::uint8_t
{
  Below = 1,
  Above = 2,
  Crossed = 3,
  Gap = 4
};

/// A crossed edge. Its direction follows the values, so no numbering of the points changes a
/// vertex. A cap's vertex on a point of the mesh has that point at both ends.
struct Crossing
{
  Local below;
  Local above;

  HALVIX_PORTABLE bool operator==(const Crossing& other) const
  {
    return below == other.below && above == other.above;
  }
  HALVIX_PORTABLE bool operator!=(const Crossing& other) const { return !(*this == other); }
  HALVIX_PORTABLE bool operator<(const Crossing& other) const
  {
    return below < other.below || (below == other.below && above < other.above);
  }
};

HALVIX_PORTABLE Vector positionOn(
  const mesh::Triples& positions, const Crossing& edge, double weight)
{
  return contour::mix(positions[edge.below], positions[edge.above], weight);
}

/// Calls `visit(entry, exit, first, count)` for each run of corners above the isovalue, with the
/// edges before and after it. Each run gets a segment of its own, as in all of VTK's tables, so two
/// cells of any types cut the face between them alike.
template <class Face, class IsAbove, class Visit>
HALVIX_PORTABLE void forEachRun(const Face& face, const IsAbove& isAbove, const Visit& visit)
{
  const auto after = [&](int corner) { return corner + 1 < face.size ? corner + 1 : 0; };
  for (int corner = 0; corner < face.size; ++corner)
  {
    const int first = after(corner);
    if (!isAbove(face[corner]) && isAbove(face[first]))
    {
      int last = first;
      int count = 1;
      for (; isAbove(face[after(last)]); last = after(last))
      {
        ++count;
      }
      visit(Crossing{ face[corner], face[first] }, Crossing{ face[after(last)], face[last] }, first,
        count);
    }
  }
}

/// 1 if all faces of a polyhedron turn anticlockwise seen from outside, -1 if all turn the other
/// way, and 0 if they differ.
HALVIX_PORTABLE int turnOfFaces(const MeshView& mesh, Index cell)
{
  const Vector apex = mesh.positions[mesh.pointsOf(cell)[0]];
  std::uint64_t unpaired = 0;
  double volume = 0;
  mesh.forEachListedFace(cell,
    [&](const unstructured::PointList& face)
    {
      volume += mesh.volumeUnder(face, apex);
      for (int corner = 0; corner < face.size; ++corner)
      {
        const Local from = face[corner];
        const Local to = face[corner + 1 < face.size ? corner + 1 : 0];
        unpaired += unstructured::hashOfEdge(from, to) - unstructured::hashOfEdge(to, from);
      }
    });
  return unpaired != 0 ? 0 : volume < 0 ? -1 : 1;
}

} // namespace halvix::mesh_contour
