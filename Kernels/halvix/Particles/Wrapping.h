// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/SubdomainView.h"

namespace halvix::particles
{

/// Why a particle goes to no block. Its label is the number of blocks plus this.
enum Loss : int
{
  NotFinite,
  Outside,
  InNoBox,
  LossKinds
};

/// The domain as kernels apply it to positions.
template <class Real>
struct Frame
{
  /// The positions that are valid as they stand.
  Region<Real> settled;

  std::array<double, 3> low;
  std::array<double, 3> period;

  /// Without `confines`, nothing is outside.
  static Frame of(const Space& space, bool confines)
  {
    Frame frame{ Region<Real>::of(space.reach()), space.box.low, space.period };
    for (int axis = 0; axis < 3; ++axis)
    {
      if (space.period[axis] == 0)
      {
        // A particle that was put on a face has been rounded with it.
        constexpr Real largest = std::numeric_limits<Real>::max();
        const auto bounded = [&](double face)
        { return static_cast<Real>(std::clamp<double>(face, -largest, largest)); };
        frame.settled.low[axis] = confines ? bounded(space.box.low[axis]) : -largest;
        frame.settled.high[axis] =
          std::nextafter(confines ? bounded(space.box.high[axis]) : largest,
            std::numeric_limits<Real>::infinity());
      }
    }
    return frame;
  }

  /// Wraps the point of a slot, there too. Returns its Loss, or LossKinds if it has none.
  HALVIX_PORTABLE Loss settle(
    const Positions<Real>& positions, Index slot, Point<Real>& point) const
  {
    if (settled.holds(point))
    {
      return LossKinds;
    }
    if (!std::isfinite(point[0]) || !std::isfinite(point[1]) || !std::isfinite(point[2]))
    {
      return NotFinite;
    }
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      if (period[axis] > 0 && !isSettled(point[axis], axis))
      {
        const double rest = std::fmod(point[axis] - low[axis], period[axis]);
        const auto wrapped = static_cast<Real>(low[axis] + (rest < 0 ? rest + period[axis] : rest));
        point[axis] = isSettled(wrapped, axis) ? wrapped : settled.low[axis];
      }
    }
    positions.store(positions.values + slot * positions.dimensions, point);
    return settled.holds(point) ? LossKinds : Outside;
  }

private:
  [[nodiscard]] HALVIX_PORTABLE bool isSettled(Real coordinate, int axis) const
  {
    return coordinate >= settled.low[axis] && coordinate < settled.high[axis];
  }
};

} // namespace halvix::particles
