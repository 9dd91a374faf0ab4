// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/LocalMesh.h"

#include "halvix/Mesh/TopologyKernels.h"
#include "halvix/Primitives/Launch.h"
#include "halvix/Primitives/Lists.h"

namespace halvix::mesh
{
namespace
{

/// The arrays end to end as 32-bit integers, and then `zeros` more.
Buffer<Local> uploadIndices(
  Partition& partition, const std::vector<ArrayView>& arrays, Index zeros = 0, double progress = 0)
{
  Index count = 0;
  for (const ArrayView& array : arrays)
  {
    count += array.size;
  }
  Buffer<Local> buffer = partition.allocate<Local>(count + zeros);
  partition.upload(partition.address(buffer), buffer.size() * bytesOf<Local>,
    segmentsOf(arrays, 0, count, ScalarType::Int32), progress);
  return buffer;
}

} // namespace

Lists cornersByPoint(Partition& partition, const Buffer<Local>& points, Index pointCount)
{
  Lists corners{ partition.allocateZeros<Local>(pointCount + 1),
    partition.allocate<Local>(points.size()) };
  const Buffer<Local> places = partition.allocate<Local>(points.size());
  launch(partition, points.size(),
    CountCorners{
      partition.address(points), partition.address(corners.starts), partition.address(places) });
  exclusiveSum(partition, corners.starts);
  launch(partition, points.size(),
    ListCorners{ partition.address(points), partition.address(places), corners.viewOn(partition) });
  return corners;
}

LocalMesh::LocalMesh(Partition& on, Index points, ScalarType realType)
  : partition(&on)
  , real(realType)
  , pointCount(points)
  , positions(on.allocate<std::byte>(3 * points * sizeOf(realType)))
{
}

LocalMesh LocalMesh::load(Partition& partition, const std::vector<PolyMesh>& pieces,
  ScalarType real, bool triangulates, double progress)
{
  LocalMesh mesh(partition, firstPointsOf(pieces).back(), real);
  mesh.uploadPositions(pieces, 0, mesh.pointCount, 0, progress / 3);
  mesh.isPlain = std::all_of(pieces.begin(), pieces.end(), mesh::isPlain) &&
    mesh.uploadTriangles(pieces, progress * 2 / 3);
  if (!mesh.isPlain)
  {
    mesh.facePoints = {};
    const FlatFaces flat = flatten(pieces, triangulates, *partition.run().progress);
    mesh.uploadFaces(flat.lists);
    mesh.notFinite = flat.notFinite;
  }
  return mesh;
}

void LocalMesh::uploadPositions(
  const std::vector<PolyMesh>& pieces, Index first, Index count, Index at, double progress) const
{
  const Index pointBytes = 3 * sizeOf(real);
  partition->upload(partition->address(positions) + at * pointBytes, count * pointBytes,
    segmentsOf(mapped(pieces, &PolyMesh::points), 3 * first, 3 * count, real), progress);
}

/// Returns false if a triangle needs a closer look: one of its points may be missing or not finite.
bool LocalMesh::uploadTriangles(const std::vector<PolyMesh>& pieces, double progress)
{
  facePoints = uploadIndices(*partition,
    mapped(pieces, [](const PolyMesh& piece) { return piece.cells[PolygonCells].connectivity; }), 0,
    progress);
  faceCount = facePoints.size() / 3;
  const Buffer<Index> firsts =
    partition->copyOf(joined<Index>({ firstCellsOf(pieces), firstPointsOf(pieces) }));
  const Buffer<Local> isFaulty = partition->allocateZeros<Local>(1);
  const auto count = static_cast<Index>(pieces.size());
  launch(*partition, faceCount,
    NumberInRank{ partition->address(facePoints), partition->address(firsts),
      partition->address(firsts) + count + 1, count, partition->address(isFaulty) });
  launch(*partition, pointCount, CheckFinite{ positionView(), partition->address(isFaulty) });
  return partition->readLast(isFaulty) == 0;
}

void LocalMesh::uploadFaces(const std::vector<FaceList>& lists)
{
  const auto upload = [&](std::vector<Local> FaceList::*member, Index zeros = 0)
  {
    const auto viewOf = [&](const FaceList& list)
    { return ArrayView::of((list.*member).data(), static_cast<Index>((list.*member).size())); };
    return uploadIndices(*partition, mapped(lists, viewOf), zeros);
  };
  facePoints = upload(&FaceList::points);
  faceCells = upload(&FaceList::cells);
  faceCount = facePoints.size() / 3;
  const auto hasOnlyTriangles = [](const FaceList& list) {
    return std::all_of(list.sizes.begin(), list.sizes.end(), [](Local size) { return size == 3; });
  };
  if (!std::all_of(lists.begin(), lists.end(), hasOnlyTriangles))
  {
    offsets = upload(&FaceList::sizes, 1);
    exclusiveSum(*partition, offsets);
    faceCount = offsets.size() - 1;
    faceOfCorner_ = partition->allocate<Local>(facePoints.size());
    launch(*partition, faceCount,
      SpreadFaces{ partition->address(offsets), partition->address(faceOfCorner_) });
  }
}

void LocalMesh::connect()
{
  disconnect();
  corners = cornersByPoint(*partition, facePoints, pointCount);
  edges_ = partition->allocate<Edge>(2 * facePoints.size());
  edgeCounts_ = partition->allocate<Local>(pointCount);
  traits = partition->allocate<std::uint8_t>(pointCount);
  launch(*partition, pointCount, ListEdges{ faceView(), corners.viewOn(*partition), edgeView() });
}

void LocalMesh::disconnect()
{
  corners = {};
  edges_ = {};
  edgeCounts_ = {};
  traits = {};
}

} // namespace halvix::mesh
