// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Nearest.h"

namespace halvix::smoothing
{

/// Keeps the edge to a candidate unless an earlier one lies strictly inside the ellipsoid that has
/// the edge as its long axis.
struct EllipticGabriel
{
  double squaredRatio;

  /// axial² + radial² / ratio² < (length / 2)², times the squares of the length and the ratio. With
  /// no division or root, a lattice's points that are on the ellipsoid are exactly on it.
  [[nodiscard]] HALVIX_PORTABLE bool blocks(
    const Vector& blocker, const Vector& edge, double squaredEdge) const
  {
    const double shadow = dot(blocker, edge);
    return squaredLength(blocker) * squaredEdge - shadow * shadow <
      squaredRatio * (shadow * (squaredEdge - shadow));
  }

  template <class Real, class Keep>
  HALVIX_PORTABLE void operator()(spatial::Nearest<Real>& nearest, const Keep& keep) const
  {
    if (nearest.size() == 0)
    {
      return;
    }
    Closest closest;
    HALVIX_UNROLL
    for (int place = 0; place < held; ++place)
    {
      const Vector offset = nearest.offset(std::min(place, nearest.size() - 1));
      closest.x[place] = offset.x;
      closest.y[place] = offset.y;
      closest.z[place] = offset.z;
    }
    constexpr int wordBits = 64;
    for (int start = 0; start < nearest.size(); start += wordBits)
    {
      std::uint64_t open = 0;
      for (int place = start; place < std::min(nearest.size(), start + wordBits); ++place)
      {
        open |= std::uint64_t{ !isBlockedBy(closest, nearest.offset(place), place) }
          << (place - start);
      }
      keepUnblocked(nearest, start, open, keep);
    }
  }

private:
  /// Most candidates fall to one of the very nearest, which are held in registers.
  static constexpr int held = 8;

  struct Closest
  {
    double x[held];
    double y[held];
    double z[held];
  };

  [[nodiscard]] HALVIX_PORTABLE bool isBlockedBy(
    const Closest& closest, const Vector& edge, Index place) const
  {
    const double squaredEdge = squaredLength(edge);
    Index blockers = 0;
    HALVIX_ACROSS_LANES
    for (Index other = 0; other < held; ++other)
    {
      const bool isInside =
        blocks({ closest.x[other], closest.y[other], closest.z[other] }, edge, squaredEdge);
      blockers |= Index{ isInside } & Index{ other < place };
    }
    return blockers != 0;
  }

  /// Tries the other earlier candidates on those that are still `open`, a bit for each from `start`
  /// on. It is one loop, so that a warp's threads do not wait for each other at each candidate.
  template <class Real, class Keep>
  HALVIX_PORTABLE void keepUnblocked(
    spatial::Nearest<Real>& nearest, int start, std::uint64_t open, const Keep& keep) const
  {
    for (; open != 0 && start + lowestBit(open) <= held; open &= open - 1)
    {
      keep(start + lowestBit(open));
    }
    for (int other = held; open != 0;)
    {
      const int place = start + lowestBit(open);
      const Vector edge = nearest.offset(place);
      const double squaredEdge = squaredLength(edge);
      const bool byOne = blocks(nearest.offset(other), edge, squaredEdge);
      const bool byNext = blocks(nearest.offset(std::min(other + 1, place - 1)), edge, squaredEdge);
      const bool isBlocked = byOne || byNext;
      other += 2;
      if (!isBlocked && other >= place)
      {
        keep(place);
      }
      const bool isDecided = isBlocked || other >= place;
      open &= open - (isDecided ? 1 : 0);
      other = isDecided ? held : other;
    }
  }
};

} // namespace halvix::smoothing
