// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Nearest.h"

namespace halvix::smoothing
{

/// Keeps the edge to a candidate unless an earlier candidate, in order of distance, lies strictly
/// inside the ellipsoid that has the edge as its long axis.
struct EllipticGabriel
{
  double squaredRatio;

  /// Tests axial² + radial² / ratio² < (length / 2)², multiplied through by length² and ratio².
  /// With no division or root, lattice points on the ellipsoid are not rounded to its inside.
  [[nodiscard]] HALVIX_PORTABLE bool blocks(
    const Vector& blocker, const Vector& edge, double squaredEdge) const
  {
    const double projection = dot(blocker, edge);
    return squaredLength(blocker) * squaredEdge - projection * projection <
      squaredRatio * (projection * (squaredEdge - projection));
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
    for (int place = 0; place < closestCount; ++place)
    {
      const Vector offset = nearest.offset(std::min(place, nearest.size() - 1));
      closest.x[place] = offset.x;
      closest.y[place] = offset.y;
      closest.z[place] = offset.z;
    }
    constexpr int wordBits = 64;
    for (int start = 0; start < nearest.size(); start += wordBits)
    {
      std::uint64_t undecided = 0;
      for (int place = start; place < std::min(nearest.size(), start + wordBits); ++place)
      {
        undecided |= std::uint64_t{ !isBlockedBy(closest, nearest.offset(place), place) }
          << (place - start);
      }
      keepUnblocked(nearest, start, undecided, keep);
    }
  }

private:
  /// Most candidates are blocked by one of the nearest few, so this many are held in registers.
  static constexpr int closestCount = 8;

  struct Closest
  {
    double x[closestCount];
    double y[closestCount];
    double z[closestCount];
  };

  [[nodiscard]] HALVIX_PORTABLE bool isBlockedBy(
    const Closest& closest, const Vector& edge, Index place) const
  {
    const double squaredEdge = squaredLength(edge);
    Index blockers = 0;
    HALVIX_ACROSS_LANES
    for (Index other = 0; other < closestCount; ++other)
    {
      const bool isInside =
        blocks({ closest.x[other], closest.y[other], closest.z[other] }, edge, squaredEdge);
      blockers |= Index{ isInside } & Index{ other < place };
    }
    return blockers != 0;
  }

  /// Tests the `undecided` candidates (bit i is candidate start + i) against the earlier candidates
  /// that are not in registers. A single loop spares a warp's threads a wait at each candidate.
  template <class Real, class Keep>
  HALVIX_PORTABLE void keepUnblocked(
    spatial::Nearest<Real>& nearest, int start, std::uint64_t undecided, const Keep& keep) const
  {
    for (; undecided != 0 && start + lowestBit(undecided) <= closestCount;
         undecided &= undecided - 1)
    {
      keep(start + lowestBit(undecided));
    }
    for (int other = closestCount; undecided != 0;)
    {
      const int place = start + lowestBit(undecided);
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
      undecided &= undecided - (isDecided ? 1 : 0);
      other = isDecided ? closestCount : other;
    }
  }
};

} // namespace halvix::smoothing
