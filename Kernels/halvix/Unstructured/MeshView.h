// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/Views.h"
#include "halvix/Primitives/Frame.h"
#include "halvix/Unstructured/UnstructuredMesh.h"

/// What kernels see of an unstructured mesh.
namespace halvix::unstructured
{

HALVIX_PORTABLE int dimensionOf(CellType type)
{
  return (type >= CellType::Line) + (type >= CellType::Triangle) + (type >= CellType::Tetrahedron);
}

/// 0 for a type with any number of corners.
HALVIX_PORTABLE int cornersOf(CellType type)
{
  // A digit for each type, from the right.
  return type <= CellType::Pyramid
    ? static_cast<int>(0x568844400302010U >> 4 * static_cast<int>(type) & 15)
    : 0;
}

/// The points of a cell or a face.
struct PointList
{
  mesh::Indices points;
  Index first;
  int size;

  /// 1 if the points go in rows, as in a pixel or a voxel. They are read round the faces instead.
  int isInRows = 0;

  [[nodiscard]] HALVIX_PORTABLE Local operator[](int corner) const
  {
    return static_cast<Local>(points[first + (corner ^ (corner >> 1 & isInRows))]);
  }
};

/// A voxel appears as a hexahedron, and a pixel or a small polygon as a quad or a triangle.
struct Cell : PointList
{
  CellType type;

  /// A solid of fixed type is a prism or a cone over this many corners.
  [[nodiscard]] HALVIX_PORTABLE int baseSize() const
  {
    return type == CellType::Tetrahedron || type == CellType::Wedge ? 3 : 4;
  }

  [[nodiscard]] HALVIX_PORTABLE bool isPrism() const
  {
    return type == CellType::Hexahedron || type == CellType::Wedge;
  }
};

/// Up to four points, in a face that a mesh does not list.
struct SmallFace
{
  Local points[4];
  int size;

  [[nodiscard]] HALVIX_PORTABLE Local operator[](int corner) const { return points[corner]; }
};

/// How much each corner adds to the derivatives along a cell's own axes, up to a factor for each
/// axis. This is at the middle, or in a pyramid above the place (`at`, `at`) of its base.
HALVIX_PORTABLE Vector weightsOf(CellType type, int corner, double at = 0.5)
{
  const bool isHighX = ((corner + 1) & 2) != 0;
  const bool isHighY = (corner & 2) != 0;
  const auto sign = [](bool isHigh) { return isHigh ? 1.0 : -1.0; };
  const auto step = [](int place, int to) { return place == 0 ? -1.0 : place == to ? 1.0 : 0.0; };
  switch (type)
  {
    case CellType::Quad:
      return { sign(isHighX), sign(isHighY), 0 };
    case CellType::Hexahedron:
      return { sign(isHighX), sign(isHighY), sign(corner >= 4) };
    case CellType::Wedge:
      return { step(corner % 3, 1), step(corner % 3, 2), sign(corner >= 3) };
    case CellType::Pyramid:
    {
      const double x = isHighX ? at : 1 - at;
      const double y = isHighY ? at : 1 - at;
      return corner == 4 ? Vector{ 0, 0, 1 }
                         : Vector{ sign(isHighX) * y, sign(isHighY) * x, -x * y };
    }
    default:
      return { step(corner, 1), step(corner, 2), step(corner, 3) };
  }
}

enum CellFlags : std::uint8_t
{
  HiddenCell = 1,
  GhostCell = 2
};

struct MeshView
{
  mesh::Triples positions;
  Index pointCount = 0;
  mesh::CellView cells;
  Index connectivitySize = 0;

  /// If null, all cells are of `type`.
  const CellType* types = nullptr;
  CellType type = CellType::Empty;

  /// The greatest of any cell in the whole mesh.
  int dimension = 0;

  /// CellFlags, or null.
  const std::uint8_t* flags = nullptr;

  /// See UnstructuredMesh.
  mesh::Indices faceLocations;
  mesh::Indices faceStream;
  Index streamSize = 0;

  [[nodiscard]] HALVIX_PORTABLE CellType givenType(Index cell) const
  {
    return types ? types[cell] : type;
  }

  [[nodiscard]] HALVIX_PORTABLE bool has(Index cell, int flag) const
  {
    return flags && (flags[cell] & flag) != 0;
  }

  /// In the order in which they are stored.
  [[nodiscard]] HALVIX_PORTABLE PointList pointsOf(Index cell) const
  {
    const Index first = cells.begin(cell);
    return { cells.connectivity, first, static_cast<int>(cells.begin(cell + 1) - first) };
  }

  [[nodiscard]] HALVIX_PORTABLE Cell operator[](Index index) const
  {
    Cell cell{ pointsOf(index), givenType(index) };
    if (cell.type == CellType::Pixel || cell.type == CellType::Voxel)
    {
      cell.isInRows = 1;
      cell.type = cell.type == CellType::Pixel ? CellType::Quad : CellType::Hexahedron;
    }
    else if (cornersOf(cell.type) == 0 && cell.size <= dimensionOf(cell.type))
    {
      cell.type = CellType::Empty;
    }
    else if (cell.type == CellType::Polygon && cell.size <= 4)
    {
      cell.type = cell.size == 3 ? CellType::Triangle : CellType::Quad;
    }
    return cell;
  }

  /// Calls `visit(face)` for each face of a polyhedron.
  template <class Visit>
  HALVIX_PORTABLE void forEachListedFace(Index cell, const Visit& visit) const
  {
    Index at = faceLocations[cell];
    for (Index left = faceStream[at++]; left > 0; --left)
    {
      const auto size = static_cast<int>(faceStream[at]);
      visit(PointList{ faceStream, at + 1, size });
      at += size + 1;
    }
  }

  /// Calls `visit(face)` for each face of a solid, or each side of a flat cell. In a right-handed
  /// cell they turn anticlockwise, seen from outside.
  template <class Visit>
  HALVIX_PORTABLE void forEachFace(Index index, const Visit& visit) const
  {
    const Cell cell = (*this)[index];
    if (cell.type == CellType::Polyhedron)
    {
      forEachListedFace(index, visit);
      return;
    }
    const int dimensions = dimensionOf(cell.type);
    const int faces = dimensions == 3 ? cell.baseSize() + 1 + cell.isPrism() : cell.size;
    for (int face = 0; face < faces && dimensions >= 2; ++face)
    {
      visit(dimensions == 3 ? faceOf(cell, face) : sideOf(cell, face));
    }
  }

  /// For a solid of fixed type. A flat one counts as right-handed.
  [[nodiscard]] HALVIX_PORTABLE bool isLeftHanded(const Cell& cell) const
  {
    Frame frame;
    const Vector origin = positions[cell[0]];
    for (int corner = 1; corner < cell.size; ++corner)
    {
      const Vector weights = weightsOf(cell.type, corner);
      const Vector offset = positions[cell[corner]] - origin;
      frame = { { frame.axis[0] + offset * weights.x, frame.axis[1] + offset * weights.y,
        frame.axis[2] + offset * weights.z } };
    }
    const double volume = frame.volume();
    return volume < 0 &&
      volume * volume > 1e-24 * squaredLength(frame.axis[0]) * squaredLength(frame.axis[1]) *
        squaredLength(frame.axis[2]);
  }

  template <class Points>
  [[nodiscard]] HALVIX_PORTABLE Vector centerOf(const Points& points) const
  {
    Vector sum{};
    for (int corner = 0; corner < points.size; ++corner)
    {
      sum = sum + positions[points[corner]];
    }
    return sum * (1.0 / points.size);
  }

  /// Six times the volume of the cone from `apex` to a face, which is negative if the face turns
  /// clockwise seen from the other side.
  template <class Face>
  [[nodiscard]] HALVIX_PORTABLE double volumeUnder(const Face& face, const Vector& apex) const
  {
    double volume = 0;
    for (int corner = 2; corner < face.size; ++corner)
    {
      volume += Frame{
        { positions[face[0]] - apex, positions[face[corner - 1]] - apex,
          positions[face[corner]] - apex }
      }.volume();
    }
    return volume;
  }

private:
  static HALVIX_PORTABLE SmallFace faceOf(const Cell& cell, int face)
  {
    const int base = cell.baseSize();
    if (face == base)
    {
      return { { cell[0], cell[base - 1], cell[base - 2], cell[base - 3] }, base };
    }
    if (face > base)
    {
      return { { cell[base], cell[base + 1], cell[base + 2], cell[2 * base - 1] }, base };
    }
    const int next = face + 1 < base ? face + 1 : 0;
    return cell.isPrism()
      ? SmallFace{ { cell[face], cell[next], cell[next + base], cell[face + base] }, 4 }
      : SmallFace{ { cell[face], cell[next], cell[base] }, 3 };
  }

  static HALVIX_PORTABLE SmallFace sideOf(const Cell& cell, int side)
  {
    // The outline of a strip goes up its odd points, and back down its even ones.
    const auto pointAt = [&](int place)
    {
      const int inStrip =
        2 * place <= cell.size ? std::max(2 * place - 1, 0) : 2 * (cell.size - place);
      return cell[cell.type == CellType::TriangleStrip ? inStrip : place];
    };
    return { { pointAt(side), pointAt(side + 1 < cell.size ? side + 1 : 0) }, 2 };
  }
};

} // namespace halvix::unstructured
