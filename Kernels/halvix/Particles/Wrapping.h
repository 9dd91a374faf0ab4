// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/SubdomainView.h"

namespace halvix::particles
{

/// Why a particle goes to no block. Such a particle's label is the block count plus its Loss.
enum Loss : int
{
  NotFinite,
  Outside,
  InNoBox,
  LossKinds
};

/// Wraps positions into the periodic domain, and detects those that no block can own.
template <class Real>
struct DomainWrapper
{
  /// Positions in this region need no wrapping and are not lost.
  Region<Real> valid;

  std::array<double, 3> low;
  std::array<double, 3> period;

  /// If `confines` is false, no finite position counts as Outside.
  static DomainWrapper of(const PeriodicCell& space, bool confines)
  {
    DomainWrapper wrapper{ Region<Real>::of(space.extendedBox()), space.box.low, space.period };
    for (int axis = 0; axis < 3; ++axis)
    {
      if (space.period[axis] == 0)
      {
        // Round the faces as positions are rounded, so that a particle on a face stays inside.
        constexpr Real largest = std::numeric_limits<Real>::max();
        const auto bounded = [&](double face)
        { return static_cast<Real>(std::clamp<double>(face, -largest, largest)); };
        wrapper.valid.low[axis] = confines ? bounded(space.box.low[axis]) : -largest;
        wrapper.valid.high[axis] =
          std::nextafter(confines ? bounded(space.box.high[axis]) : largest,
            std::numeric_limits<Real>::infinity());
      }
    }
    return wrapper;
  }

  /// Wraps `point` and stores it in `slot`. Returns its Loss, or LossKinds if it is not lost.
  HALVIX_PORTABLE Loss wrap(const Positions<Real>& positions, Index slot, Triple<Real>& point) const
  {
    if (valid.holds(point))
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
      if (period[axis] > 0 && !isValid(point[axis], axis))
      {
        const double rest = std::fmod(point[axis] - low[axis], period[axis]);
        const auto wrapped = static_cast<Real>(low[axis] + (rest < 0 ? rest + period[axis] : rest));
        point[axis] = isValid(wrapped, axis) ? wrapped : valid.low[axis];
      }
    }
    positions.store(positions.values + slot * positions.dimensions, point);
    return valid.holds(point) ? LossKinds : Outside;
  }

private:
  [[nodiscard]] HALVIX_PORTABLE bool isValid(Real coordinate, int axis) const
  {
    return coordinate >= valid.low[axis] && coordinate < valid.high[axis];
  }
};

} // namespace halvix::particles
