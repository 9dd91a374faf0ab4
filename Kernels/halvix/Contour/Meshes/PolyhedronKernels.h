// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Meshes/Crossings.h"

// The surface cuts each face of a polyhedron in segments. Those join into loops, which are filled
// with fans of triangles.
namespace halvix::mesh_contour
{

/// The loops of all crossed cells.
struct LoopsView
{
  /// The number of segments before each crossed cell.
  Index* starts = nullptr;

  /// The two ends of each segment.
  Crossing* ends = nullptr;

  /// Two for each segment too. A cell's first half lists its ends in the order of its loops, with
  /// the complement of the number for the first of each loop.
  Local* order = nullptr;

  template <class Visit>
  HALVIX_PORTABLE void forEachTriangle(Index crossed, const Visit& visit) const
  {
    const Crossing* const own = ends + 2 * starts[crossed];
    const Local* const sequence = order + 2 * starts[crossed];
    const Index count = starts[crossed + 1] - starts[crossed];
    for (Index at = 1, first = 0; at < count; ++at)
    {
      first = sequence[at] < 0 ? at : first;
      if (at >= first + 2)
      {
        visit(own[~sequence[first]], own[sequence[at - 1]], own[sequence[at]]);
      }
    }
  }
};

/// For each crossed cell: counts a polyhedron's segments into `loops.starts` or, given `partners`,
/// finds its loops.
struct FindLoops
{
  MeshView mesh;
  const std::uint8_t* sides;
  const Slot* cells;
  LoopsView loops;
  Local* partners = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index cell = cells[index];
    if (mesh.givenType(cell) != CellType::Polyhedron)
    {
      return;
    }
    const Index first = partners ? 2 * loops.starts[index] : 0;
    Local count = 0;
    mesh.forEachListedFace(cell,
      [&](const unstructured::PointList& face)
      {
        forEachRun(
          face, [&](Local point) { return sides[point] == Above; },
          [&](Crossing entry, Crossing exit, int /*first*/, int /*count*/)
          {
            if (partners)
            {
              loops.ends[first + count] = entry;
              loops.ends[first + count + 1] = exit;
            }
            count += 2;
          });
      });
    if (partners)
    {
      link(
        loops.ends + first, loops.order + first, partners + first, count, turnOfFaces(mesh, cell));
    }
    else
    {
      loops.starts[index] = count / 2;
    }
  }

private:
  HALVIX_PORTABLE void link(
    const Crossing* ends, Local* order, Local* partner, Local count, int turn) const
  {
    for (Local end = 0; end < count; ++end)
    {
      order[end] = end;
    }
    // The two faces at an edge each have an end on it.
    sortSerially(order, count,
      [&](Local a, Local b) { return ends[a] < ends[b] || (ends[a] == ends[b] && a < b); });
    for (Local at = 0; at < count; ++at)
    {
      partner[order[at]] = order[at ^ 1];
    }
    Local size = 0;
    for (Local start = 0; start < count; start += 2)
    {
      const Local first = size;
      for (Local end = start; partner[end] >= 0;)
      {
        order[size++] = end;
        const Local next = partner[end ^ 1];
        partner[end] = partner[end ^ 1] = -1;
        end = next;
      }
      if (size > first)
      {
        orient(ends, order + first, size - first, turn);
      }
    }
  }

  HALVIX_PORTABLE void orient(const Crossing* ends, Local* loop, Local size, int turn) const
  {
    const bool isReversed = turn == 0 ? facesUphill(ends, loop, size) : turn < 0;
    // Two reversals bring the apex to the front, and a third restores the direction.
    const Local apex = apexOf(ends, loop, size);
    reverse(loop, apex + 1);
    reverse(loop + apex + 1, size - apex - 1);
    reverse(loop + 1, isReversed ? 0 : size - 1);
    loop[0] = ~loop[0];
  }

  static HALVIX_PORTABLE void reverse(Local* list, Local size)
  {
    for (Local low = 0, high = size - 1; low < high; ++low, --high)
    {
      const Local swapped = list[low];
      list[low] = list[high];
      list[high] = swapped;
    }
  }

  /// The vertex whose fan has the fewest diagonals in a side of the cell: the neighbour could have
  /// the same, and that edge would have four triangles. Of those it is the first in a fixed
  /// direction, so that the order of the faces does not count.
  [[nodiscard]] HALVIX_PORTABLE Local apexOf(
    const Crossing* ends, const Local* loop, Local size) const
  {
    constexpr Local mostTried = 24;
    const auto vertexAt = [&](Local at)
    { return positionOn(mesh.positions, ends[loop[at < size ? at : at - size]], 0.5); };
    Local best = 0;
    Local fewest = size;
    double least = 0;
    for (Local apex = 0; apex < size && apex < mostTried && size > 3; ++apex)
    {
      const Vector origin = vertexAt(apex);
      const Vector edge = mesh.positions[ends[loop[apex]].above] - origin;
      const Vector normals[2] = { cross(edge, vertexAt(apex + 1) - origin),
        cross(edge, vertexAt(apex + size - 1) - origin) };
      Local flat = 0;
      for (Local step = 2; step + 1 < size; ++step)
      {
        const Vector diagonal = vertexAt(apex + step) - origin;
        const auto liesIn = [&](const Vector& normal)
        {
          const double height = dot(normal, diagonal);
          return height * height <= 1e-2 * squaredLength(normal) * squaredLength(diagonal);
        };
        flat += liesIn(normals[0]) || liesIn(normals[1]);
      }
      if (const double along = dot(origin, { 1, M_SQRT2, M_PI });
          flat < fewest || (flat == fewest && along < least))
      {
        best = apex;
        fewest = flat;
        least = along;
      }
    }
    return best;
  }

  [[nodiscard]] HALVIX_PORTABLE bool facesUphill(
    const Crossing* ends, const Local* loop, Local size) const
  {
    const Vector apex = positionOn(mesh.positions, ends[loop[0]], 0.5);
    Vector normal{};
    Vector uphill{};
    Vector last{};
    for (Local at = 0; at < size; ++at)
    {
      const Crossing edge = ends[loop[at]];
      const Vector offset = positionOn(mesh.positions, edge, 0.5) - apex;
      uphill = uphill + (mesh.positions[edge.above] - mesh.positions[edge.below]);
      normal = normal + cross(last, offset);
      last = offset;
    }
    return dot(normal, uphill) > 0;
  }
};

} // namespace halvix::mesh_contour
