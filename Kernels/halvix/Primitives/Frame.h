// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Vector.h"

namespace halvix
{

/// Three vectors, one for each axis of a lattice or a cell.
struct Frame
{
  Vector axis[3] = {};

  [[nodiscard]] HALVIX_PORTABLE double volume() const
  {
    return dot(axis[0], cross(axis[1], axis[2]));
  }

  [[nodiscard]] HALVIX_PORTABLE Vector times(const double (&amount)[3]) const
  {
    return axis[0] * amount[0] + axis[1] * amount[1] + axis[2] * amount[2];
  }

  /// The dual basis, which turns differences along these axes into a gradient.
  [[nodiscard]] HALVIX_PORTABLE Frame dual(bool flat) const
  {
    const Vector third = flat ? cross(axis[0], axis[1]) : axis[2];
    const double scale = 1 / dot(axis[0], cross(axis[1], third));
    return { { cross(axis[1], third) * scale, cross(third, axis[0]) * scale,
      cross(axis[0], axis[1]) * scale } };
  }
};

} // namespace halvix
