// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Partition.h"
#include "halvix/Mesh/Pieces.h"

namespace halvix::mesh
{

/// A list for each point.
struct Lists
{
  Buffer<Local> starts;
  Buffer<Local> items;

  [[nodiscard]] ListsView viewOn(const Partition& partition) const
  {
    return { partition.address(starts), partition.address(items) };
  }
};

/// The corners at each of `pointCount` points, in no fixed order.
Lists cornersByPoint(Partition& partition, const Buffer<Local>& points, Index pointCount);

/// Points and faces on one partition, and how they connect.
class LocalMesh
{
public:
  /// Has room for the positions, and no faces yet.
  LocalMesh(Partition& on, Index points, ScalarType realType);

  /// All of a rank's pieces as one mesh, numbered in a row. `progress` is its share of the run.
  static LocalMesh load(Partition& partition, const std::vector<PolyMesh>& pieces, ScalarType real,
    bool triangulates, double progress);

  /// Gives the points from `at` on the positions of `count` of the pieces' points, from `first` on.
  void uploadPositions(
    const std::vector<PolyMesh>& pieces, Index first, Index count, Index at, double progress) const;
  void uploadFaces(const std::vector<FaceList>& lists);

  /// Finds `corners` and the edges from the faces.
  void connect();
  void disconnect();

  [[nodiscard]] Triples positionView() const { return triplesIn(positions); }
  [[nodiscard]] Triples triplesIn(const Buffer<std::byte>& values, Index first = 0) const
  {
    return { partition->address(values) + 3 * first * sizeOf(real), real == ScalarType::Float64 };
  }

  [[nodiscard]] FaceView faceView() const
  {
    return { partition->address(facePoints), partition->address(offsets),
      partition->address(faceOfCorner_) };
  }

  [[nodiscard]] EdgeView edgeView() const
  {
    return { partition->address(corners.starts), partition->address(edges_),
      partition->address(edgeCounts_), partition->address(traits) };
  }

  Partition* partition;
  ScalarType real;
  Index pointCount;
  Index faceCount = 0;
  Buffer<std::byte> positions;

  /// The points of each face in turn. There are no offsets if all faces are triangles.
  Buffer<Local> facePoints;
  Buffer<Local> offsets;

  /// The cell of each face. It is empty if the faces are the cells.
  Buffer<Local> faceCells;

  Lists corners;
  Buffer<std::uint8_t> traits;

  /// Whether the faces are the pieces' cells, which are all triangles.
  bool isPlain = false;

  /// The cells that were left out for a point that is not finite.
  Index notFinite = 0;

private:
  bool uploadTriangles(const std::vector<PolyMesh>& pieces, double progress);

  Buffer<Local> faceOfCorner_;
  Buffer<Edge> edges_;
  Buffer<Local> edgeCounts_;
};

/// A buffer's values in host memory: the buffer itself, or a copy in pooled memory.
template <class T>
std::shared_ptr<T> onHost(Partition& partition, const Buffer<T>& buffer)
{
  if (partition.onHost() || !buffer)
  {
    return std::static_pointer_cast<T>(partition.share(buffer));
  }
  auto copy =
    std::static_pointer_cast<T>(acquireHostMemory(buffer.size() * bytesOf<T>, Pages::Locked));
  partition.readInto(copy.get(), buffer);
  return copy;
}

} // namespace halvix::mesh
