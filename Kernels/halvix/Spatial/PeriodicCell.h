// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Geometry.h"

namespace halvix
{

/// How many periods a copy of a point is moved by, along each edge of a cell.
using Image = std::array<int, 3>;

/// The edges of a periodic cell: (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz).
struct Periods
{
  /// 0 on an axis that is not periodic.
  Point lengths{};

  /// xy, xz and yz.
  Point tilt{};

  [[nodiscard]] HALVIX_PORTABLE bool any() const
  {
    return lengths[0] > 0 || lengths[1] > 0 || lengths[2] > 0;
  }

  [[nodiscard]] HALVIX_PORTABLE Vector shiftBy(double x, double y, double z) const
  {
    return { x * lengths[0] + y * tilt[0] + z * tilt[1], y * lengths[1] + z * tilt[2],
      z * lengths[2] };
  }

  /// 0 for an axis that is not periodic.
  [[nodiscard]] double edge(int axis) const
  {
    return lengths[axis] > 0 ? std::sqrt(squaredLength(shiftBy(axis == 0, axis == 1, axis == 2)))
                             : 0;
  }

  [[nodiscard]] double span() const { return edge(0) + edge(1) + edge(2); }

  [[nodiscard]] double shortestEdge() const
  {
    const auto orNone = [&](int axis) { return lengths[axis] > 0 ? edge(axis) : infinity; };
    return std::min({ orNone(0), orNone(1), orNone(2) });
  }

  /// Whether a shifted image of a point in `bounds` may lie within `reach` of them.
  [[nodiscard]] HALVIX_PORTABLE bool mayReach(
    const Box& bounds, const Vector& point, double reach) const
  {
    bool reaches = false;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      reaches |= lengths[axis] > 0 &&
        std::max(point[axis] - bounds.low[axis], bounds.high[axis] - point[axis]) + reach >=
          lengths[axis] * (1 - 1e-9);
    }
    return reaches;
  }

  /// Calls `visit(image)` for the shifted images of a point that may lie within `reach` of
  /// `bounds`.
  template <class Visit>
  HALVIX_PORTABLE void forEachImageNear(
    const Box& bounds, const Vector& point, double reach, const Visit& visit) const
  {
    const auto forEachStep = [&](int axis, double at, const auto& step)
    {
      const double length = lengths[axis];
      const auto first = static_cast<Index>(
        length > 0 ? std::ceil((bounds.low[axis] - reach - at) / length - 1e-6) : 0);
      const auto last = static_cast<Index>(
        length > 0 ? std::floor((bounds.high[axis] + reach - at) / length + 1e-6) : 0);
      for (Index periods = first; periods <= last; ++periods)
      {
        step(static_cast<double>(periods));
      }
    };
    forEachStep(2, point.z,
      [&](double z)
      {
        forEachStep(1, point.y + z * tilt[2],
          [&](double y)
          {
            forEachStep(0, point.x + y * tilt[0] + z * tilt[1],
              [&](double x)
              {
                if (x != 0 || y != 0 || z != 0)
                {
                  visit(point + shiftBy(x, y, z));
                }
              });
          });
      });
  }
};

/// The map from a box to the tilted cell that starts at its low corner.
struct Shear
{
  /// x per y, x per z and y per z.
  Point slopes{};
  Point origin{};
  bool isTilted = false;

  [[nodiscard]] HALVIX_PORTABLE Vector tilted(const Vector& upright) const
  {
    const double y = upright.y - origin[1];
    const double z = upright.z - origin[2];
    return { upright.x + (slopes[0] * y + slopes[1] * z), upright.y + slopes[2] * z, upright.z };
  }

  [[nodiscard]] HALVIX_PORTABLE Vector upright(const Vector& point) const
  {
    const double z = point.z - origin[2];
    const double y = point.y - slopes[2] * z;
    return { point.x - (slopes[0] * (y - origin[1]) + slopes[1] * z), y, point.z };
  }

  /// How far a ball reaches along each axis of the box.
  [[nodiscard]] Point reachOf(double radius) const
  {
    return { radius * std::hypot(1.0, slopes[0], slopes[0] * slopes[2] - slopes[1]),
      radius * std::hypot(1.0, slopes[2]), radius };
  }
};

/// The box of a domain, its tilt, and the axes along which the domain repeats.
struct PeriodicCell
{
  Box box;

  /// 0 on an axis that is not periodic.
  std::array<double, 3> period{};

  Point tilt{};

  PeriodicCell() = default;

  PeriodicCell(const Box& given, const std::array<bool, 3>& periodic, int dimensions,
    const Point& givenTilt = {})
    : tilt{ givenTilt[0], dimensions > 2 ? givenTilt[1] : 0, dimensions > 2 ? givenTilt[2] : 0 }
  {
    for (int axis = 0; axis < dimensions; ++axis)
    {
      box.low[axis] = given.low[axis];
      box.high[axis] = given.high[axis];
      period[axis] = periodic[axis] ? sideOf(box, axis) : 0;
    }
  }

  [[nodiscard]] Periods periods() const { return { period, tilt }; }

  [[nodiscard]] Shear shear() const
  {
    const auto slope = [&](int entry, int axis)
    { return tilt[entry] == 0 ? 0 : tilt[entry] / sideOf(box, axis); };
    return { { slope(0, 1), slope(1, 2), slope(2, 2) }, box.low, tilt != Point{} };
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
