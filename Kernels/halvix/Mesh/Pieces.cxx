// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/Pieces.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Mesh/EarClipper.h"
#include "halvix/Primitives/NoData.h"

#include <algorithm>

namespace halvix::mesh
{
namespace
{

void requireValues(const char* name, const ArrayView& values, Index wanted)
{
  if (values.size < 0 || (values.size > 0 && (!values || values.size != wanted)))
  {
    throw BadInput(text("The surface has ", values ? values.size : 0, " values of ", name,
      ", and needs ", wanted, ". Correct the dataset."));
  }
}

/// The most corners that the faces of these cells can have.
Index cornersOf(const PolyMesh& piece)
{
  const auto& [vertices, lines, polygons, strips] = piece.cells;
  return 3 * (vertices.connectivity.size + strips.connectivity.size) + 2 * lines.connectivity.size +
    std::max(polygons.connectivity.size, 3 * (polygons.connectivity.size - 2 * polygons.count()));
}

/// Nobody makes a fan of so many polygons around just that point.
void refuseLeadingSizes(const CellView& cells)
{
  bool startsWithSize = !cells.offsets.data && cells.corners > 3 && cells.count >= 4;
  for (Index cell = 0; startsWithSize && cell < cells.count; ++cell)
  {
    startsWithSize = cells.connectivity[cells.begin(cell)] == cells.corners - 1;
  }
  if (startsWithSize)
  {
    throw BadInput("Each face starts with the number of its points, as in PyVista's faces. Leave "
                   "that column out.");
  }
}

/// Turns the cells of one kind and piece into faces.
struct Flattener
{
  const PolyMesh& piece;
  const HostPiece& host;
  Progress& progress;
  bool triangulates;
  int kind;
  Index firstPoint;

  /// The number of the kind's first cell in the piece, and that of the piece's in the rank.
  Index firstOfKind;
  Index firstCell;
  std::string pieceName;

  /// Returns false if a point is not finite.
  bool add(Index cell, EarClipper& clipper, FaceList& list) const
  {
    const CellView& cells = host.cells[kind];
    const Index begin = cells.begin(cell);
    const Index end = cells.begin(cell + 1);
    if (begin < 0 || end < begin || end > piece.cells[kind].connectivity.size)
    {
      throw BadInput(text("Cell ", firstOfKind + cell, pieceName, " runs from ", begin, " to ", end,
        " in a connectivity of ", piece.cells[kind].connectivity.size, ". Correct the offsets."));
    }
    bool isHidden = isSet(piece.skippedCells, firstOfKind + cell);
    bool isPlaced = true;
    for (Index corner = begin; corner < end; ++corner)
    {
      const Index point = cells.connectivity[corner];
      if (point < 0 || point >= host.pointCount)
      {
        throw BadInput(text("Cell ", firstOfKind + cell, pieceName, " names a point that is not ",
          "among the ", host.pointCount, ", which count from 0. Correct the connectivity."));
      }
      isHidden = isHidden || isSet(piece.hiddenPoints, point);
      isPlaced = isPlaced && isFinite(host.positions[point]);
    }
    if (!isHidden && isPlaced && end > begin)
    {
      const bool isCut = triangulates && kind == PolygonCells && end - begin > 3;
      isCut ? addTriangles(begin, end, clipper, list) : addFaces(begin, end, list);
      list.cells.resize(list.sizes.size(), static_cast<Local>(firstCell + firstOfKind + cell));
    }
    return isHidden || isPlaced;
  }

  void addTriangles(Index begin, Index end, EarClipper& clipper, FaceList& list) const
  {
    const auto pointAt = [&](Index place) { return host.cells[kind].connectivity[begin + place]; };
    clipper.clip(
      end - begin, [&](Index place) { return host.positions[pointAt(place)]; }, progress,
      [&](Index a, Index b, Index c)
      {
        for (const Index place : { a, b, c })
        {
          list.points.push_back(static_cast<Local>(firstPoint + pointAt(place)));
        }
        list.sizes.push_back(3);
      });
  }

  void addFaces(Index begin, Index end, FaceList& list) const
  {
    const auto addFace = [&](Index first, Index size)
    {
      for (Index corner = first; corner < first + size; ++corner)
      {
        list.points.push_back(
          static_cast<Local>(firstPoint + host.cells[kind].connectivity[corner]));
      }
      list.sizes.push_back(static_cast<Local>(size));
    };
    const Index size = std::min<Index>(end - begin,
      kind == PolygonCells   ? end - begin
        : kind == StripCells ? 3
                             : 2);
    for (Index first = begin; first + size <= end; ++first)
    {
      addFace(first, size);
      if (kind == StripCells && (first - begin) % 2 == 1)
      {
        std::swap(list.points.end()[-3], list.points.end()[-2]);
      }
    }
    // The segments above keep the points of a polyvertex in one part.
    for (Index corner = begin; kind == VertexCells && size > 1 && corner < end; ++corner)
    {
      addFace(corner, 1);
    }
  }
};

} // namespace

void validate(const std::vector<PolyMesh>& pieces)
{
  Index corners = 0;
  for (const PolyMesh& piece : pieces)
  {
    requireValues("coordinates", piece.points, piece.pointCount() * 3);
    requireValues("global ids", piece.globalIds, piece.pointCount());
    requireValues("point normals", piece.pointNormals, piece.points.size);
    requireValues("texture coordinates", piece.textureCoordinates,
      roundUp(piece.textureCoordinates.size, std::max<Index>(1, piece.pointCount())));
    requireValues("cell normals", piece.cellNormals, piece.cellCount() * 3);
    for (const CellList& cells : piece.cells)
    {
      requireValues("offsets", cells.offsets, cells.offsets.size);
      requireValues("connectivity", cells.connectivity,
        cells.offsets.size > 0 ? cells.connectivity.size : cells.count() * cells.corners);
      for (const ArrayView& indices : { cells.connectivity, cells.offsets })
      {
        if (indices.size > 0 && indices.type >= ScalarType::Float32)
        {
          throw BadInput("The cells are given as floating-point numbers. Give integers.");
        }
      }
    }
    corners += cornersOf(piece);
  }
  constexpr Index mostCorners = std::numeric_limits<Local>::max() - 3;
  const Index points = firstPointsOf(pieces).back();
  if (points >= mostPoints || std::max(corners, firstCellsOf(pieces).back()) > mostCorners)
  {
    throw BadInput(text("The surface has ", points, " points and ", corners,
      " corners of cells, and one process takes ", mostPoints - 1, " and ", mostCorners,
      ". Use more ranks."));
  }
}

std::vector<Index> firstPointsOf(const std::vector<PolyMesh>& pieces)
{
  std::vector<Index> firsts{ 0 };
  for (const PolyMesh& piece : pieces)
  {
    firsts.push_back(firsts.back() + piece.pointCount());
  }
  return firsts;
}

std::vector<Index> firstCellsOf(const std::vector<PolyMesh>& pieces)
{
  std::vector<Index> firsts{ 0 };
  for (const PolyMesh& piece : pieces)
  {
    firsts.push_back(firsts.back() + piece.cellCount());
  }
  return firsts;
}

bool isPlain(const PolyMesh& piece)
{
  const CellList& polygons = piece.cells[PolygonCells];
  return !piece.skippedCells.bytes && !piece.hiddenPoints.bytes &&
    piece.cellCount() == polygons.count() && polygons.connectivity.size == 3 * polygons.count() &&
    hasRegularOffsets(polygons.offsets, 3);
}

HostPiece::HostPiece(const PolyMesh& piece)
  : pointCount(piece.pointCount())
{
  positions = copies_.triplesOf(piece.points);
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    cells[kind] = copies_.cellsOf(piece.cells[kind]);
  }
}

FlatFaces flatten(const std::vector<PolyMesh>& pieces, bool triangulates, Progress& progress)
{
  const std::vector<Index> firstPoints = firstPointsOf(pieces);
  const std::vector<Index> firstCells = firstCellsOf(pieces);
  FlatFaces flat;
  std::atomic<Index> notFinite{ 0 };
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    requireHostMemory(2 * cornersOf(pieces[index]) * bytesOf<Local>);
    const HostPiece host(pieces[index]);
    refuseLeadingSizes(host.cells[PolygonCells]);
    Flattener flattener{ pieces[index], host, progress, triangulates, 0, firstPoints[index], 0,
      firstCells[index], pieces.size() > 1 ? text(" of block ", index) : "" };
    for (; flattener.kind < cellKinds; flattener.firstOfKind += host.cells[flattener.kind++].count)
    {
      const Index count = host.cells[flattener.kind].count;
      const auto firstList = static_cast<Index>(flat.lists.size());
      flat.lists.resize(firstList + divideUp(count, lightGrain));
      parallelFor(count, lightGrain,
        [&](Index begin, Index end)
        {
          progress.advance();
          FaceList list;
          EarClipper clipper;
          for (Index cell = begin; cell < end; ++cell)
          {
            if (!flattener.add(cell, clipper, list))
            {
              ++notFinite;
            }
          }
          flat.lists[firstList + begin / lightGrain] = std::move(list);
        });
    }
  }
  flat.notFinite = notFinite;
  return flat;
}

} // namespace halvix::mesh
