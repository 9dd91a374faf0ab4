// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/Normals.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Launch.h"

namespace halvix::mesh
{
namespace
{

/// That of a polygon, or of the first triangle of a strip.
Vector areaNormalOf(const HostPiece& piece, int kind, Index cell)
{
  const CellView& cells = piece.cells[kind];
  const Index first = cells.begin(cell);
  const Index end = cells.begin(cell + 1);
  const auto positionAt = [&](Index corner) { return piece.positions[cells.connectivity[corner]]; };
  Vector sum{};
  for (Index corner = first + 2;
       kind >= PolygonCells && corner < (kind == StripCells ? std::min(end, first + 3) : end);
       ++corner)
  {
    const Vector apex = positionAt(first);
    sum = sum + cross(positionAt(corner - 1) - apex, positionAt(corner) - apex);
  }
  return sum;
}

} // namespace

Buffer<Vector> sumNormals(Partition& partition, const FaceView& faces, Index faceCount,
  const Lists& corners, const Triples& positions)
{
  const Buffer<Vector> faceNormals = partition.allocate<Vector>(faceCount);
  launch(partition, faceCount, FindFaceNormals{ faces, positions, partition.address(faceNormals) });
  Buffer<Vector> sums = partition.allocate<Vector>(corners.starts.size() - 1);
  launch(partition, sums.size(),
    SumFaceNormals{
      faces, corners.viewOn(partition), partition.address(faceNormals), partition.address(sums) });
  return sums;
}

double sideOfNormals(const PolyMesh& piece)
{
  const bool onPoints = piece.pointNormals.size > 0;
  const HostView given(onPoints ? piece.pointNormals : piece.cellNormals);
  if (given.size == 0)
  {
    return 1;
  }
  const HostPiece host(piece);
  Index votes = 0;
  Index firstCell = host.cells[VertexCells].count + host.cells[LineCells].count;
  for (const int kind : { PolygonCells, StripCells })
  {
    const CellView& cells = host.cells[kind];
    for (Index cell = 0; cell < cells.count; cell += divideUp(cells.count, 256))
    {
      const Vector normal = areaNormalOf(host, kind, cell);
      if (largestOf(normal) > 0)
      {
        const Index at = 3 * (onPoints ? cells.connectivity[cells.begin(cell)] : firstCell + cell);
        const double agreement = dot(normal, { given.at(at), given.at(at + 1), given.at(at + 2) });
        votes += (agreement > 0) - (agreement < 0);
      }
    }
    firstCell += cells.count;
  }
  return votes < 0 ? -1 : 1;
}

Array cellNormalsOf(const PolyMesh& piece, double side)
{
  const HostPiece host(piece);
  Array normals{ nullptr, ScalarType::Float32, 3 * piece.cellCount() };
  allocateArrays({ &normals });
  Index firstCell = 0;
  for (int kind = 0; kind < cellKinds; firstCell += host.cells[kind++].count)
  {
    parallelFor(host.cells[kind].count, lightGrain,
      [&](Index begin, Index end)
      {
        for (Index cell = begin; cell < end; ++cell)
        {
          Triples{ normals.memory.get() }.set(
            firstCell + cell, unitOf(areaNormalOf(host, kind, cell)) * side);
        }
      });
  }
  return normals;
}

} // namespace halvix::mesh
