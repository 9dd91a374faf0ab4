// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Surfaces/Decimation/Triangles.h"

namespace halvix::surfaces
{

template <class Real>
HALVIX_PORTABLE Real squaredDistanceFromEdge(
  const Triple<Real>& point, const Triple<Real>& one, const Triple<Real>& other)
{
  const Triple<Real> edge = other - one;
  const Real along = dot(point - one, edge);
  const Real size = squaredLength(edge);
  return squaredLength(point - one - edge * (along <= 0 ? 0 : along >= size ? 1 : along / size));
}

template <class Real>
HALVIX_PORTABLE Real squaredDistanceFromTriangle(
  const Triple<Real>& point, const Triple<Real>& a, const Triple<Real>& b, const Triple<Real>& c)
{
  const Triple<Real> normal = cross(b - a, c - a);
  const auto isBeside = [&](const Triple<Real>& one, const Triple<Real>& other)
  { return dot(cross(other - one, point - one), normal) <= 0; };
  if (isBeside(a, b) || isBeside(b, c) || isBeside(c, a))
  {
    return std::min(
      std::min(squaredDistanceFromEdge(point, a, b), squaredDistanceFromEdge(point, b, c)),
      squaredDistanceFromEdge(point, c, a));
  }
  const Real height = dot(point - a, normal);
  return height * height / squaredLength(normal);
}

/// Keeps a decimation within a distance of its input. Each input point is a sample, which belongs
/// to a triangle that is near enough (Klein, Liebich and Strasser, 1996).
template <class Real>
struct Tolerance
{
  using Position = Triple<Real>;

  Triangles triangles;
  const Position* positions;

  /// The samples are null if there is no limit.
  Real limit;
  const Position* samples;
  Local* owners;
  mesh::ListsView samplesByFace;

  /// An edge, and the place in which its ends merge.
  struct Move
  {
    Local kept;
    Local gone;
    Position to;
  };

  /// Samples say nothing of a large triangle's inside, so a single move is limited as well.
  [[nodiscard]] HALVIX_PORTABLE bool allows(const Move& move) const
  {
    const Real furthest = std::max(
      squaredLength(move.to - positions[move.kept]), squaredLength(move.to - positions[move.gone]));
    bool isNear =
      furthest <= limit * limit || changeOfHeight(move) + changeOfFeatures(move) <= limit;
    forEachTriangle(move,
      [&](const Wedge& wedge, Local /*end*/, bool /*stays*/)
      {
        for (const Local sample : samplesByFace[wedge.face])
        {
          isNear = isNear && nearestFace(move, samples[sample], limit * limit) >= 0;
        }
      });
    return isNear;
  }

  HALVIX_PORTABLE void handOnSamples(const Move& move) const
  {
    forEachTriangle(move,
      [&](const Wedge& wedge, Local /*end*/, bool /*stays*/)
      {
        for (const Local sample : samplesByFace[wedge.face])
        {
          owners[sample] = nearestFace(move, samples[sample], Real{ HUGE_VALF });
        }
      });
  }

  /// Calls `visit(wedge, end, stays)` once for each triangle at the edge's ends.
  template <class Visit>
  HALVIX_PORTABLE void forEachTriangle(const Move& move, const Visit& visit) const
  {
    for (int side = 0; side < 2; ++side)
    {
      const Local end = side == 0 ? move.kept : move.gone;
      for (const Local corner : triangles.corners[end])
      {
        if (const Wedge wedge = triangles.wedgeAt(corner); !wedge.has(move.kept))
        {
          visit(wedge, end, !wedge.has(move.gone));
        }
      }
    }
  }

  /// Of the moved triangles within a squared distance, the first of the nearest, or else -1.
  [[nodiscard]] HALVIX_PORTABLE Local nearestFace(
    const Move& move, const Position& sample, Real least) const
  {
    Local nearest = -1;
    forEachTriangle(move,
      [&](const Wedge& wedge, Local /*end*/, bool stays)
      {
        const Real distance = squaredDistanceFromTriangle(
          sample, move.to, positions[wedge.next], positions[wedge.previous]);
        if (stays &&
          (distance < least || (distance == least && (nearest < 0 || wedge.face < nearest))))
        {
          least = distance;
          nearest = wedge.face;
        }
      });
    return nearest;
  }

  [[nodiscard]] HALVIX_PORTABLE Position normalOf(const Position& apex, const Wedge& wedge) const
  {
    return cross(positions[wedge.next] - apex, positions[wedge.previous] - positions[wedge.next]);
  }

  /// A bound on how far the surface moves, seen along the triangles' mean normal. There is none if
  /// one of them hides another there (Cohen, Manocha and Olano, 1997).
  [[nodiscard]] HALVIX_PORTABLE Real changeOfHeight(const Move& move) const
  {
    Position up{};
    forEachTriangle(move,
      [&](const Wedge& wedge, Local end, bool /*stays*/)
      { up = up + normalOf(positions[end], wedge); });
    up = up * (1 / std::sqrt(squaredLength(up)));
    Real most = 0;
    bool isPlain = true;
    forEachTriangle(move,
      [&](const Wedge& wedge, Local end, bool stays)
      {
        const Position normal = normalOf(positions[end], wedge);
        const Real thin =
          Real{ 1e-5 } * squaredLength(positions[wedge.previous] - positions[wedge.next]);
        if (squaredLength(normal) > thin * thin)
        {
          const Real rise = std::max(std::abs(dot(normal, move.to - positions[move.kept])),
            std::abs(dot(normal, move.to - positions[move.gone])));
          isPlain = isPlain && dot(normal, up) > 0;
          most = std::max(most, rise / dot(normal, up));
        }
        isPlain = isPlain && (!stays || dot(normalOf(move.to, wedge), up) >= -thin);
      });
    return isPlain ? most : Real{ HUGE_VALF };
  }

  /// How far features move across their lines.
  [[nodiscard]] HALVIX_PORTABLE Real changeOfFeatures(const Move& move) const
  {
    Real most = 0;
    for (int side = 0; side < 2 && triangles.roles[move.gone] != Free; ++side)
    {
      const Local end = side == 0 ? move.kept : move.gone;
      triangles.forEachNeighbor(end,
        [&](Local other)
        {
          if (other != move.kept + move.gone - end && triangles.fanAt(end, other).isFeature())
          {
            most = std::max(most,
              std::max(squaredDistanceFromEdge(positions[end], positions[other], move.to),
                squaredDistanceFromEdge(move.to, positions[move.kept], positions[move.gone])));
          }
        });
    }
    return std::sqrt(most);
  }
};

/// For each point that has triangles: makes it a sample of its first.
struct StartSamples
{
  mesh::Triples positions;
  mesh::ListsView corners;
  const Slot* points;
  mesh::Triples samples;
  Local* owners;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    samples.set(index, positions[points[index]]);
    owners[index] = *corners[points[index]].first / 3;
  }
};

} // namespace halvix::surfaces
