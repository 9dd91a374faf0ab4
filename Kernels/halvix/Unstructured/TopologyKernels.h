// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/SerialSort.h"
#include "halvix/Unstructured/MeshView.h"

namespace halvix::unstructured
{

enum class Fault
{
  None,
  Type,
  Offsets,
  CornerCount,
  Point,
  Faces,
  ForeignPoint,
  Open
};

/// A hash of a directed edge.
HALVIX_PORTABLE std::uint64_t hashOfEdge(Local from, Local to)
{
  return mixBits(static_cast<std::uint64_t>(from) << 32 | static_cast<Slot>(to));
}

template <class Points>
HALVIX_PORTABLE int cornerAt(const Points& points, Local point)
{
  int corner = 0;
  while (corner < points.size && points[corner] != point)
  {
    ++corner;
  }
  return corner;
}

/// For each cell: notes the first that is malformed. It reads nothing out of bounds, whatever the
/// mesh holds. Every other kernel relies on it.
struct CheckCells
{
  MeshView mesh;

  /// Becomes the number of cells from the first faulty one to the end.
  Index* cellsFromFault;

  HALVIX_PORTABLE void operator()(Index cell) const
  {
    if (faultOf(cell) != Fault::None)
    {
      atomic::max(cellsFromFault, mesh.cells.count - cell);
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Fault faultOf(Index cell) const
  {
    const CellType type = mesh.givenType(cell);
    if (type > CellType::Pyramid && type != CellType::Polyhedron)
    {
      return Fault::Type;
    }
    const Index first = mesh.cells.begin(cell);
    const Index end = mesh.cells.begin(cell + 1);
    if (first < 0 || end < first || end > mesh.connectivitySize || (end - first) >> 30 != 0)
    {
      return Fault::Offsets;
    }
    if (cornersOf(type) > 0 ? end - first != cornersOf(type)
                            : type == CellType::Polyhedron && end - first < 4)
    {
      return Fault::CornerCount;
    }
    if (!arePoints(mesh.cells.connectivity, first, end))
    {
      return Fault::Point;
    }
    return type == CellType::Polyhedron ? faultOfFaces(cell) : Fault::None;
  }

  [[nodiscard]] HALVIX_PORTABLE bool arePoints(
    const mesh::Indices& points, Index first, Index end) const
  {
    bool areValid = true;
    for (Index at = first; at < end; ++at)
    {
      areValid &=
        static_cast<std::uint64_t>(points[at]) < static_cast<std::uint64_t>(mesh.pointCount);
    }
    return areValid;
  }

  [[nodiscard]] HALVIX_PORTABLE Fault faultOfFaces(Index cell) const
  {
    Index at = mesh.faceLocations.data ? mesh.faceLocations[cell] : -1;
    Index left = at >= 0 && at < mesh.streamSize ? mesh.faceStream[at++] : 0;
    if (left <= 0)
    {
      return Fault::Faces;
    }
    const PointList corners = mesh.pointsOf(cell);
    // The search takes quadratic time, and no kernel needs it for safety.
    const bool searches = corners.size <= 64;
    bool isForeign = false;
    std::uint64_t unpaired = 0;
    for (; left > 0; --left)
    {
      const Index size = at < mesh.streamSize ? mesh.faceStream[at++] : 0;
      if (size < 3 || size > mesh.streamSize - at || size >> 30 != 0)
      {
        return Fault::Faces;
      }
      if (!arePoints(mesh.faceStream, at, at + size))
      {
        return Fault::ForeignPoint;
      }
      auto from = static_cast<Local>(mesh.faceStream[at + size - 1]);
      for (const Index end = at + size; at < end; ++at)
      {
        const auto to = static_cast<Local>(mesh.faceStream[at]);
        isForeign |= searches && cornerAt(corners, to) == corners.size;
        unpaired ^= hashOfEdge(from, to) ^ hashOfEdge(to, from);
        from = to;
      }
    }
    return isForeign ? Fault::ForeignPoint : unpaired != 0 ? Fault::Open : Fault::None;
  }
};

/// For each cell: counts it at its points and, given `links.items`, enters it in their lists.
struct LinkCells
{
  MeshView mesh;
  Local* counts;
  mesh::ListsView links;

  HALVIX_PORTABLE void operator()(Index cell) const
  {
    const PointList points = mesh.pointsOf(cell);
    for (int corner = 0; corner < points.size; ++corner)
    {
      const Local place = atomic::increment(counts + points[corner]);
      if (links.items)
      {
        links.items[links.starts[points[corner]] + place] = static_cast<Local>(cell);
      }
    }
  }
};

/// For each point: sorts its cells, so that sums over them do not depend on the threads' order.
struct SortLinks
{
  mesh::ListsView links;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    sortNumbersSerially<24>(links[point].first, links[point].size());
  }
};

/// A face, by its place in MeshView::forEachFace.
struct FaceOfCell
{
  Local cell;
  Local face;
};

/// For each cell: counts the faces that no other cell has or, given `faces`, lists them. It takes
/// only the faces whose first point is in `own`.
struct FindBoundary
{
  MeshView mesh;
  mesh::ListsView links;
  mesh::OwnRange own;

  /// Whether a face between a cell and a ghost is part of the cell's boundary.
  bool endsAtGhosts;

  Local* starts;
  FaceOfCell* faces;

  HALVIX_PORTABLE void operator()(Index cell) const
  {
    if ((faces && starts[cell] == starts[cell + 1]) || !isFull(cell))
    {
      return;
    }
    Local count = 0;
    Local number = 0;
    mesh.forEachFace(cell,
      [&](const auto& face)
      {
        const bool isOuter = own.holds(face[0]) && !hasNeighbor(cell, face);
        if (isOuter && faces)
        {
          faces[starts[cell] + count] = { static_cast<Local>(cell), number };
        }
        count += isOuter;
        ++number;
      });
    if (!faces)
    {
      starts[cell] = count;
    }
  }

  [[nodiscard]] HALVIX_PORTABLE bool isFull(Index cell) const
  {
    return dimensionOf(mesh[cell].type) == mesh.dimension;
  }

  template <class Face>
  [[nodiscard]] HALVIX_PORTABLE bool hasNeighbor(Index cell, const Face& face) const
  {
    mesh::Span<Local> fewest = links[face[0]];
    for (int corner = 1; corner < face.size; ++corner)
    {
      fewest = links[face[corner]].size() < fewest.size() ? links[face[corner]] : fewest;
    }
    const bool skipsGhosts = endsAtGhosts && !mesh.has(cell, GhostCell);
    bool isFound = false;
    for (const Local* other = fewest.first; other != fewest.last && !isFound; ++other)
    {
      isFound = *other != cell;
      for (int corner = face.size - 1; corner >= 0 && isFound; --corner)
      {
        isFound = lists(links[face[corner]], *other);
      }
      isFound = isFound && isFull(*other) && !(skipsGhosts && mesh.has(*other, GhostCell));
    }
    return isFound;
  }

  static HALVIX_PORTABLE bool lists(mesh::Span<Local> cells, Local cell)
  {
    for (Local size = cells.size(); size > 1; size -= size / 2)
    {
      cells.first += cells.first[size / 2] <= cell ? size / 2 : 0;
    }
    return cells.size() > 0 && *cells.first == cell;
  }
};

} // namespace halvix::unstructured
