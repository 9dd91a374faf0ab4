// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Lattice.h"
#include "halvix/Primitives/Vector.h"

#include <cmath>

namespace halvix::contour
{

/// Linear interpolation. It returns exactly `b` at weight 1, so vertices on one sample coincide.
template <class T>
HALVIX_PORTABLE T mix(const T& a, const T& b, double weight)
{
  return weight == 1 ? b : a + (b - a) * weight;
}

/// Scales `a` to length 1. Returns false if it has no direction.
HALVIX_PORTABLE bool normalise(Vector& a)
{
  double squared = dot(a, a);
  if (!(squared > DBL_MIN && squared < DBL_MAX))
  {
    const double largest = fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z)));
    if (!isFinite(a) || largest == 0)
    {
      return false;
    }
    a = { a.x / largest, a.y / largest, a.z / largest };
    squared = dot(a, a);
  }
  a = a * (1 / sqrt(squared));
  return true;
}

/// Three vectors, one for each axis of a lattice.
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

/// Where a lattice's samples lie. Uniform and rectilinear grids differ only in their coordinates
/// along the frame's axes.
struct Geometry
{
  Vector origin{};
  Frame frame;
  Frame dual;

  /// For a uniform grid, the coordinate along axis a is the sample's index plus firstIndex[a].
  Index firstIndex[3] = {};

  /// For a rectilinear grid, the coordinates along axis a start at coordinates[firstIndex[a]].
  const double* coordinates = nullptr;

  /// For a curvilinear grid, the positions of the samples from `firstPoint` on.
  const void* points = nullptr;
  bool doublePoints = false;
  Index firstPoint = 0;

  [[nodiscard]] HALVIX_PORTABLE double coordinate(int axis, Index index) const
  {
    const Index shifted = firstIndex[axis] + index;
    return coordinates ? coordinates[shifted] : static_cast<double>(shifted);
  }

  [[nodiscard]] HALVIX_PORTABLE Vector point(Index sample) const
  {
    const Index at = 3 * (sample - firstPoint);
    if (doublePoints)
    {
      const double* xyz = static_cast<const double*>(points) + at;
      return { xyz[0], xyz[1], xyz[2] };
    }
    const float* xyz = static_cast<const float*>(points) + at;
    return { xyz[0], xyz[1], xyz[2] };
  }

  [[nodiscard]] HALVIX_PORTABLE Vector between(
    const Site& from, const Site& to, double weight) const
  {
    if (points)
    {
      return mix(point(from.sample), point(to.sample), weight);
    }
    double amount[3];
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      amount[axis] =
        mix(coordinate(axis, from.along[axis]), coordinate(axis, to.along[axis]), weight);
    }
    return origin + frame.times(amount);
  }

  [[nodiscard]] HALVIX_PORTABLE Vector position(const Site& site) const
  {
    return between(site, site, 0);
  }
};

} // namespace halvix::contour
