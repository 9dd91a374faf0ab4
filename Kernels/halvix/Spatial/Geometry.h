// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Vector.h"
#include "halvix/Spatial/Box.h"

#include <algorithm>
#include <cmath>
#include <limits>

// Operations on Box. As the bounds of points, a box includes its upper faces.

namespace halvix
{

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr Box everywhere{ { -infinity, -infinity, -infinity }, { infinity, infinity, infinity } };

/// The bounds of no points, which any others replace when they are merged in.
HALVIX_PORTABLE constexpr Box emptyBounds()
{
  return { { infinity, infinity, infinity }, { -infinity, -infinity, -infinity } };
}

HALVIX_PORTABLE bool isEmpty(const Box& bounds)
{
  return bounds.low[0] > bounds.high[0];
}

HALVIX_PORTABLE Vector vectorOf(const Point& point)
{
  return { point[0], point[1], point[2] };
}

HALVIX_PORTABLE void merge(Box& bounds, const Box& other)
{
  HALVIX_UNROLL
  for (int axis = 0; axis < 3; ++axis)
  {
    bounds.low[axis] = std::min(bounds.low[axis], other.low[axis]);
    bounds.high[axis] = std::max(bounds.high[axis], other.high[axis]);
  }
}

HALVIX_PORTABLE void include(Box& bounds, const Vector& point)
{
  merge(bounds, { { point.x, point.y, point.z }, { point.x, point.y, point.z } });
}

inline double sideOf(const Box& box, int axis)
{
  return box.high[axis] - box.low[axis];
}

/// Of equally long axes, returns the first.
inline int longestAxisOf(const Box& box)
{
  const std::array sides{ sideOf(box, 0), sideOf(box, 1), sideOf(box, 2) };
  return static_cast<int>(std::max_element(sides.begin(), sides.end()) - sides.begin());
}

inline double longestSideOf(const Box& box)
{
  return isEmpty(box) ? 0 : sideOf(box, longestAxisOf(box));
}

inline Box grown(Box box, const Point& widths)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    box.low[axis] -= widths[axis];
    box.high[axis] += widths[axis];
  }
  return box;
}

inline Box grown(const Box& box, double width)
{
  return grown(box, { width, width, width });
}

inline Box clamped(Box box, const Box& to)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    box.low[axis] = std::clamp(box.low[axis], to.low[axis], to.high[axis]);
    box.high[axis] = std::clamp(box.high[axis], to.low[axis], to.high[axis]);
  }
  return box;
}

/// The largest magnitude among the finite bounds, which sets the scale of rounding errors.
inline double magnitudeOf(const Box& box)
{
  double largest = 0;
  for (const auto& corner : { box.low, box.high })
  {
    for (const double bound : corner)
    {
      largest = std::isfinite(bound) ? std::max(largest, std::abs(bound)) : largest;
    }
  }
  return largest;
}

/// The least Real that is not below `value`. For any Real x, x < result exactly when x < value.
template <class Real>
Real roundedUp(double value)
{
  const auto rounded = static_cast<Real>(value);
  return rounded < value ? std::nextafter(rounded, std::numeric_limits<Real>::infinity()) : rounded;
}

/// A half-open box in the type of the points that it tests.
template <class Real>
struct Region
{
  Triple<Real> low;
  Triple<Real> high;

  static Region of(const Box& box)
  {
    const auto corner = [](const Point& at) -> Triple<Real> {
      return { roundedUp<Real>(at[0]), roundedUp<Real>(at[1]), roundedUp<Real>(at[2]) };
    };
    return { corner(box.low), corner(box.high) };
  }

  [[nodiscard]] HALVIX_PORTABLE Box box() const
  {
    return { { low.x, low.y, low.z }, { high.x, high.y, high.z } };
  }

  HALVIX_PORTABLE void merge(const Region& other)
  {
    low = { std::min(low.x, other.low.x), std::min(low.y, other.low.y),
      std::min(low.z, other.low.z) };
    high = { std::max(high.x, other.high.x), std::max(high.y, other.high.y),
      std::max(high.z, other.high.z) };
  }

  [[nodiscard]] HALVIX_PORTABLE bool holds(const Triple<Real>& point) const
  {
    // Branch-free, because the outcome is unpredictable.
    int inside = 1;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      inside &=
        static_cast<int>(point[axis] >= low[axis]) & static_cast<int>(point[axis] < high[axis]);
    }
    return inside != 0;
  }
};

} // namespace halvix
