// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Meshes/Cases.h"
#include "halvix/Contour/Meshes/PolyhedronKernels.h"

// The kernels that find the crossed cells, and list the edges at their primitives' corners.
namespace halvix::mesh_contour
{

/// For each point.
template <class T>
struct FindSides
{
  const T* values;
  contour::Level<T> level;
  std::uint8_t* sides;

  /// Given only if some are not finite.
  mesh::Triples positions;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    const T value = values[point];
    const bool isGap = !(value - value == 0) || (positions.data && !isFinite(positions[point]));
    sides[point] = isGap ? Gap : value >= level.threshold && !level.unreachable ? Above : Below;
  }
};

struct IsCrossed
{
  MeshView mesh;
  const std::uint8_t* sides;

  HALVIX_PORTABLE bool operator()(Index cell) const
  {
    const unstructured::PointList points = mesh.pointsOf(cell);
    int found = 0;
    int corner = 0;
    // Four at a time, so that their loads are in flight together.
    for (; corner + 4 <= points.size; corner += 4)
    {
      found |= sides[points[corner]] | sides[points[corner + 1]] | sides[points[corner + 2]] |
        sides[points[corner + 3]];
    }
    for (; corner < points.size; ++corner)
    {
      found |= sides[points[corner]];
    }
    return found == Crossed && !mesh.has(cell, unstructured::HiddenCell);
  }
};

/// The corners of all primitives. In a mesh of mixed dimensions, a segment or a point repeats its
/// last corner until it has as many as the others.
struct CornerLists
{
  Slot* below = nullptr;
  Slot* above = nullptr;

  /// The keys and the values to sort: another copy of `above`, and each corner's index.
  Slot* keys = nullptr;
  Slot* order = nullptr;

  /// The cell of each primitive, if wanted.
  Local* sources = nullptr;
};

/// For each crossed cell: counts its primitives into `starts` or, given `corners`, lists them.
struct ListPrimitives
{
  MeshView mesh;
  const std::uint8_t* sides;
  const Slot* cells;
  const contour::Case* tables;
  LoopsView loops;
  bool insideOut;
  Index* starts;
  CornerLists corners{};

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Cell cell = mesh[cells[index]];
    const int size = unstructured::dimensionOf(cell.type);
    Index next = corners.below ? starts[index] : 0;
    const auto add = [&](Crossing a, Crossing b, Crossing c, bool isReversed)
    {
      // Two edges of a collapsed cell are one edge of the mesh.
      if ((size >= 2 && a == b) || (size == 3 && (b == c || a == c)))
      {
        return;
      }
      if (corners.below)
      {
        const bool turns = isReversed != insideOut;
        write(next, cells[index], { turns ? c : a, turns && size == 2 ? a : b, turns ? a : c });
      }
      ++next;
    };
    if (cell.type == CellType::Polyhedron)
    {
      loops.forEachTriangle(
        index, [&](Crossing a, Crossing b, Crossing c) { add(a, b, c, false); });
    }
    else if (size == 3)
    {
      forEachTriangle(cell, add);
    }
    else if (size > 0)
    {
      forEachSegment(cell, [&](Crossing a, Crossing b) { add(a, b, b, false); });
    }
    if (!corners.below)
    {
      starts[index] = next;
    }
  }

private:
  HALVIX_PORTABLE void write(Index primitive, Slot cell, const Crossing (&edges)[3]) const
  {
    HALVIX_UNROLL
    for (int corner = 0; corner < 3; ++corner)
    {
      if (corner < mesh.dimension)
      {
        const Index at = primitive * mesh.dimension + corner;
        corners.below[at] = edges[corner].below;
        corners.above[at] = corners.keys[at] = edges[corner].above;
        corners.order[at] = static_cast<Slot>(at);
      }
    }
    if (corners.sources)
    {
      corners.sources[primitive] = static_cast<Local>(cell);
    }
  }

  template <class Add>
  HALVIX_PORTABLE void forEachTriangle(const Cell& cell, const Add& add) const
  {
    // VTK's wedges were left-handed before 9.7, and their triangles were those of the mirror image.
    const bool isWedge = cell.type == CellType::Wedge;
    const bool isLeftHanded = (isWedge || corners.below) && mesh.isLeftHanded(cell);
    const Slot order = isWedge && isLeftHanded ? 0x453120 : 0x76543210;
    const auto pointAt = [&](int corner)
    { return cell[static_cast<int>(order >> 4 * corner & 7)]; };
    int pattern = 0;
    for (int corner = 0; corner < cell.size; ++corner)
    {
      pattern |= (sides[pointAt(corner)] == Above ? 1 : 0) << corner;
    }
    const contour::Case* const table = tables + startOfTable(cell.size);
    const auto crossingOf = [&](contour::Case edge)
    {
      const auto one = static_cast<int>(table[0] >> 4 * (edge & 15) & 7);
      const auto other = static_cast<int>(table[1] >> 4 * (edge & 15) & 7);
      const bool descends = (pattern >> one & 1) != 0;
      return Crossing{ pointAt(descends ? other : one), pointAt(descends ? one : other) };
    };
    contour::Case entry = table[2 + pattern];
    for (int left = contour::primitiveCount(entry); left > 0;
         --left, entry >>= contour::primitiveBits)
    {
      add(crossingOf(entry), crossingOf(entry >> 4), crossingOf(entry >> 8),
        isLeftHanded && !isWedge);
    }
  }

  /// The higher values lie to the left of a segment. A line's points are segments without length.
  template <class Add>
  HALVIX_PORTABLE void forEachSegment(const Cell& cell, const Add& add) const
  {
    const auto isAbove = [&](Local point) { return sides[point] == Above; };
    const auto addRun = [&](Crossing entry, Crossing exit, int /*first*/, int /*count*/)
    { add(exit, entry); };
    const int dimension = unstructured::dimensionOf(cell.type);
    if (dimension == 2 && cell.type != CellType::TriangleStrip)
    {
      forEachRun(cell, isAbove, addRun);
      return;
    }
    for (int first = 0; first + dimension < cell.size; ++first)
    {
      forEachRun(unstructured::SmallFace{ { cell[first + first % 2], cell[first + 1 - first % 2],
                                            cell[first + dimension] },
                   dimension + 1 },
        isAbove, addRun);
    }
  }
};

} // namespace halvix::mesh_contour
