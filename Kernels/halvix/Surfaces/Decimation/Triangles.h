// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/Views.h"

namespace halvix::surfaces
{

/// How freely a point may go. Of an edge's two ends, the one with the later role survives.
enum Role : std::uint8_t
{
  Free,

  /// It has two feature edges, and may only go along those. Features are borders, junctions, and
  /// the edges at which labels change.
  OnFeature,

  /// Features end or branch there.
  Corner,

  /// Another piece has it too, or another chart of a texture.
  OnSeam
};

/// A triangle, seen from one of its points.
struct Wedge
{
  Local face;
  Local next;
  Local previous;

  [[nodiscard]] HALVIX_PORTABLE bool has(Local point) const
  {
    return next == point || previous == point;
  }
};

/// An edge's ends in a collapse.
struct Ends
{
  Local kept;
  Local gone;
  bool staysPut;
};

/// The triangles that are left, and how they connect.
struct Triangles
{
  Local* points;
  mesh::ListsView corners;

  /// Each triangle's cell, and each cell's label. The labels may be null.
  const Local* cells;
  const Slot* labels;
  Role* roles;

  [[nodiscard]] HALVIX_PORTABLE Wedge wedgeAt(Local corner) const
  {
    const Local face = corner / 3;
    const Local place = corner - 3 * face;
    return { face, points[corner + (place == 2 ? -2 : 1)], points[corner + (place == 0 ? 2 : -1)] };
  }

  /// Calls `visit(point)` for each neighbour, up to twice.
  template <class Visit>
  HALVIX_PORTABLE void forEachNeighbor(Local point, const Visit& visit) const
  {
    for (const Local corner : corners[point])
    {
      const Wedge wedge = wedgeAt(corner);
      visit(wedge.next);
      visit(wedge.previous);
    }
  }

  /// The same for an edge, whose ends are among the points visited.
  template <class Visit>
  HALVIX_PORTABLE void forEachNear(Local one, Local other, const Visit& visit) const
  {
    forEachNeighbor(one, visit);
    forEachNeighbor(other, visit);
  }

  /// Calls `visit(wedge, end, stays)` once for each triangle at an edge's ends.
  template <class Visit>
  HALVIX_PORTABLE void forEachAround(Local kept, Local gone, const Visit& visit) const
  {
    for (int side = 0; side < 2; ++side)
    {
      const Local end = side == 0 ? kept : gone;
      for (const Local corner : corners[end])
      {
        if (const Wedge wedge = wedgeAt(corner); !wedge.has(kept))
        {
          visit(wedge, end, !wedge.has(gone));
        }
      }
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Ends endsOf(Local one, Local other) const
  {
    return roles[other] > roles[one] ? Ends{ other, one, true }
                                     : Ends{ one, other, roles[one] != roles[other] };
  }

  /// The triangles at an edge.
  struct Fan
  {
    int count = 0;
    bool labelsDiffer = false;

    [[nodiscard]] HALVIX_PORTABLE bool isFeature() const { return count != 2 || labelsDiffer; }
  };

  [[nodiscard]] HALVIX_PORTABLE Fan fanAt(Local one, Local other) const
  {
    const bool isShorter = corners[one].size() <= corners[other].size();
    Fan fan;
    Slot last = 0;
    for (const Local corner : corners[isShorter ? one : other])
    {
      if (const Wedge wedge = wedgeAt(corner); wedge.has(isShorter ? other : one))
      {
        const Slot label = labels ? labels[cells[wedge.face]] : 0;
        fan.labelsDiffer = fan.labelsDiffer || (fan.count > 0 && label != last);
        last = label;
        ++fan.count;
      }
    }
    return fan;
  }

  /// Whether merging the two leaves the topology as it is: the link condition of Dey, Edelsbrunner,
  /// Guha and Nekhayev (1999), for the surface and for its features.
  [[nodiscard]] HALVIX_PORTABLE bool mayMerge(Local kept, Local gone) const
  {
    constexpr int mostTips = 4;
    Local tips[mostTips] = { -1, -1, -1, -1 };
    int count = 0;
    for (const Local corner : corners[gone])
    {
      if (const Wedge wedge = wedgeAt(corner); wedge.has(kept))
      {
        const Local tip = wedge.next == kept ? wedge.previous : wedge.next;
        const bool isDoubled = tip == tips[0] || tip == tips[1] || tip == tips[2];
        if (count++ == mostTips || isDoubled ||
          (roles[gone] != Free && fanAt(gone, tip).isFeature() && fanAt(kept, tip).isFeature()))
        {
          return false;
        }
        tips[3] = tips[2];
        tips[2] = tips[1];
        tips[1] = tips[0];
        tips[0] = tip;
      }
    }
    const auto isTip = [&](Local point)
    { return point == tips[0] || point == tips[1] || point == tips[2] || point == tips[3]; };
    bool fits = true;
    for (const Local corner : corners[gone])
    {
      const Wedge moved = wedgeAt(corner);
      fits = fits &&
        (moved.has(kept) || fitsAt(kept, gone, moved, isTip(moved.next), isTip(moved.previous)));
    }
    return fits;
  }

  /// Whether a triangle can move to `kept` without doubling an edge or a triangle there. A tip is
  /// the third point of a triangle that vanishes.
  [[nodiscard]] HALVIX_PORTABLE bool fitsAt(
    Local kept, Local gone, const Wedge& moved, bool nextIsTip, bool previousIsTip) const
  {
    if (roles[kept] == OnSeam && roles[gone] != OnSeam)
    {
      // The other piece might have the same edge or triangle.
      const bool nextIsOnSeam = roles[moved.next] == OnSeam;
      const bool previousIsOnSeam = roles[moved.previous] == OnSeam;
      if ((nextIsOnSeam && (!nextIsTip || previousIsOnSeam)) ||
        (previousIsOnSeam && !previousIsTip))
      {
        return false;
      }
    }
    bool fits = true;
    for (const Local corner : corners[kept])
    {
      const Wedge there = wedgeAt(corner);
      const bool hasNext = there.has(moved.next);
      const bool hasPrevious = there.has(moved.previous);
      fits = fits && !(hasNext && (!nextIsTip || hasPrevious)) && !(hasPrevious && !previousIsTip);
    }
    return fits;
  }
};

} // namespace halvix::surfaces
