// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Geometry.h"

namespace halvix
{

/// The box of a domain, and the axes along which the domain repeats.
struct PeriodicCell
{
  Box box;

  /// 0 on an axis that is not periodic.
  std::array<double, 3> period{};

  PeriodicCell() = default;

  PeriodicCell(const Box& given, const std::array<bool, 3>& periodic, int dimensions)
  {
    for (int axis = 0; axis < dimensions; ++axis)
    {
      box.low[axis] = given.low[axis];
      box.high[axis] = given.high[axis];
      period[axis] = periodic[axis] ? sideOf(box, axis) : 0;
    }
  }

  /// The box, extended to infinity on the axes that are not periodic.
  [[nodiscard]] Box extendedBox() const
  {
    Box extended = everywhere;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (period[axis] > 0)
      {
        extended.low[axis] = box.low[axis];
        extended.high[axis] = box.high[axis];
      }
    }
    return extended;
  }
};

} // namespace halvix
