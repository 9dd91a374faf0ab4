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
    const Real furthest = std::sqrt(std::max(squaredLength(move.to - positions[move.kept]),
      squaredLength(move.to - positions[move.gone])));
    const Real change = std::min(furthest, changeOfHeight(move) + changeOfFeatures(move));
    bool isNear = change <= limit;
    // Flat regions end with the most samples to a triangle, and need no look at them.
    if (isNear && change > limit * Real{ 1e-4 })
    {
      triangles.forEachAround(move.kept, move.gone,
        [&](const Wedge& wedge, Local /*end*/, bool stays)
        {
          for (const Local sample : samplesByFace[wedge.face])
          {
            isNear = isNear &&
              ((stays && reaches(move, wedge, samples[sample])) ||
                anyReaches(move, samples[sample]));
          }
        });
    }
    return isNear;
  }

  [[nodiscard]] HALVIX_PORTABLE bool reaches(
    const Move& move, const Wedge& wedge, const Position& sample) const
  {
    return squaredDistanceFromTriangle(
             sample, move.to, positions[wedge.next], positions[wedge.previous]) <= limit * limit;
  }

  [[nodiscard]] HALVIX_PORTABLE bool anyReaches(const Move& move, const Position& sample) const
  {
    bool isReached = false;
    triangles.forEachAround(move.kept, move.gone,
      [&](const Wedge& wedge, Local /*end*/, bool stays)
      { isReached = isReached || (stays && reaches(move, wedge, sample)); });
    return isReached;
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
    triangles.forEachAround(move.kept, move.gone,
      [&](const Wedge& wedge, Local end, bool /*stays*/)
      { up = up + normalOf(positions[end], wedge); });
    up = up * (1 / std::sqrt(squaredLength(up)));
    Real most = 0;
    bool isPlain = true;
    triangles.forEachAround(move.kept, move.gone,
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
          if (other != move.kept && other != move.gone && triangles.fanAt(end, other).isFeature())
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

/// For each sample, after a round: gives it to the nearest triangle at the point that has moved its
/// own, or else to its own under the new number.
template <class Real>
struct HandOnSamples
{
  Tolerance<Real> now;

  /// For the triangles before the round: their points, with the merged ones replaced, and their new
  /// numbers. The ends of collapses have the bid `moved`.
  const Local* points;
  const Local* numbers;
  const std::uint64_t* bids;
  std::uint64_t moved;
  Local* owners;

  HALVIX_PORTABLE void operator()(Index sample) const
  {
    const Local* const own = points + 3 * Index{ owners[sample] };
    const Local apex = bids[own[0]] == moved ? own[0] : bids[own[1]] == moved ? own[1] : own[2];
    if (bids[apex] != moved)
    {
      owners[sample] = numbers[owners[sample]];
      return;
    }
    owners[sample] = *now.triangles.corners[apex].first / 3;
    Real least = HUGE_VALF;
    for (const Local corner : now.triangles.corners[apex])
    {
      const Wedge wedge = now.triangles.wedgeAt(corner);
      const Real distance = squaredDistanceFromTriangle(now.samples[sample], now.positions[apex],
        now.positions[wedge.next], now.positions[wedge.previous]);
      if (distance < least)
      {
        least = distance;
        owners[sample] = wedge.face;
      }
    }
  }
};

} // namespace halvix::surfaces
