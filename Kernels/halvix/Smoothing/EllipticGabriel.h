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

  /// In floats it decides only the clear cases.
  template <class Real>
  struct Test
  {
    Real squaredRatio;
    Triple<Real> edge;
    Real squaredEdge = squaredLength(edge);

    /// Bounds the rounding of surplusOf(), for a blocker that is no longer than the edge.
    Real doubt = std::is_same_v<Real, float>
      ? 4e-6F * (1 + squaredRatio) * squaredEdge * squaredEdge + 1e-30F
      : 0;

    /// Positive if axial² + radial² / ratio² < (length / 2)², multiplied through by length² and
    /// ratio². With no division or root, lattice points on the ellipsoid are not rounded to its
    /// inside.
    [[nodiscard]] HALVIX_PORTABLE Real surplusOf(const Triple<Real>& blocker) const
    {
      const Real projection = dot(blocker, edge);
      return squaredRatio * (projection * (squaredEdge - projection)) -
        (squaredLength(blocker) * squaredEdge - projection * projection);
    }

    [[nodiscard]] HALVIX_PORTABLE bool isDoubtful(Real surplus) const
    {
      return std::is_same_v<Real, float> && !(std::abs(surplus) > doubt);
    }
  };

  template <class Real, class Keep>
  HALVIX_PORTABLE void operator()(spatial::Nearest<Real>& nearest, const Keep& keep) const
  {
    if (nearest.size() == 0)
    {
      return;
    }
    Closest<Real> closest;
    HALVIX_UNROLL
    for (int place = 0; place < closestCount; ++place)
    {
      const Triple<Real> offset = offsetOf(nearest, std::min(place, nearest.size() - 1));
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
        undecided |= std::uint64_t{ !isBlockedBy(closest, nearest, place) } << (place - start);
      }
      keepUnblocked(nearest, start, undecided, keep);
    }
  }

private:
  /// Most candidates are blocked by one of the nearest few, so this many are held in registers.
  static constexpr int closestCount = 8;

  template <class Real>
  struct Closest
  {
    Real x[closestCount];
    Real y[closestCount];
    Real z[closestCount];
  };

  template <class Real>
  HALVIX_PORTABLE static Triple<Real> offsetOf(spatial::Nearest<Real>& nearest, int place)
  {
    return nearest.probe().offsetTo(nearest.at(place).position());
  }

  template <class Real>
  [[nodiscard]] HALVIX_PORTABLE Test<Real> testOf(spatial::Nearest<Real>& nearest, int place) const
  {
    return { static_cast<Real>(squaredRatio), offsetOf(nearest, place) };
  }

  template <class Real>
  [[nodiscard]] HALVIX_PORTABLE bool blocks(
    spatial::Nearest<Real>& nearest, int blocker, int place, const Test<Real>& test) const
  {
    const Real surplus = test.surplusOf(offsetOf(nearest, blocker));
    return test.isDoubtful(surplus)
      ? Test<double>{ squaredRatio, nearest.offset(place) }.surplusOf(nearest.offset(blocker)) > 0
      : surplus > 0;
  }

  template <class Real>
  [[nodiscard]] HALVIX_PORTABLE bool isBlockedBy(
    const Closest<Real>& closest, spatial::Nearest<Real>& nearest, int place) const
  {
    using Flag = typename spatial::Site<Real>::Tag;
    const Test<Real> test = testOf(nearest, place);
    Flag blocked = 0;
    Flag doubtful = 0;
    HALVIX_ACROSS_LANES
    for (Flag other = 0; other < closestCount; ++other)
    {
      const Real surplus = test.surplusOf({ closest.x[other], closest.y[other], closest.z[other] });
      blocked |= Flag{ surplus > test.doubt } & Flag{ other < place };
      doubtful |= Flag{ test.isDoubtful(surplus) } & Flag{ other < place };
    }
    for (int other = 0; doubtful && !blocked && other < std::min(place, +closestCount); ++other)
    {
      blocked = blocks(nearest, other, place, test);
    }
    return blocked != 0;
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
      const Test<Real> test = testOf(nearest, place);
      const bool byOne = blocks(nearest, other, place, test);
      const bool byNext = blocks(nearest, std::min(other + 1, place - 1), place, test);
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
