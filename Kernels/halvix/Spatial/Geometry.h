// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/Vector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace halvix::spatial
{

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Distances are always taken in double, so that float points get the neighbours that the same
/// values would get as doubles.
template <class Real>
using Point = Triple<Real>;

/// Flushes doubles below 1e-135, and negative zeros, to 0. Squared distances between such tiny
/// coordinates can underflow to 0, and a search among so many ties takes quadratic time.
template <class Real>
HALVIX_PORTABLE Point<Real> snapped(const Point<Real>& point)
{
  const auto snap = [](Real coordinate)
  { return sizeof(Real) == 8 && std::abs(double{ coordinate }) < 1e-135 ? 0 : coordinate + 0; };
  return { snap(point.x), snap(point.y), snap(point.z) };
}

/// A distinct finite position, which stands for all input points that coincide there. `tag` is free
/// for the algorithm's use. The alignment lets a GPU load a site 16 bytes at a time.
template <class Real>
struct alignas(16) Site
{
  using Tag = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  Real x;
  Real y;
  Real z;
  Tag tag;
};

/// The upper 32 bits of a squared distance in double. A smaller key means a shorter distance, and
/// distances with equal keys are within a millionth of each other.
using DistanceKey = std::int32_t;

constexpr DistanceKey anyDistance = std::numeric_limits<DistanceKey>::max();

/// Doubling a squared distance adds this to its key.
constexpr DistanceKey doublingOfKey = 1 << 20;

HALVIX_PORTABLE DistanceKey distanceKeyOf(double squaredDistance)
{
  return static_cast<DistanceKey>(bitsOf(squaredDistance) >> 32);
}

/// An axis-aligned box, which is empty by default.
struct Box
{
  Vector lower{ infinity, infinity, infinity };
  Vector upper{ -infinity, -infinity, -infinity };

  [[nodiscard]] HALVIX_PORTABLE bool isEmpty() const { return lower.x > upper.x; }

  HALVIX_PORTABLE void merge(const Box& other)
  {
    lower = { std::min(lower.x, other.lower.x), std::min(lower.y, other.lower.y),
      std::min(lower.z, other.lower.z) };
    upper = { std::max(upper.x, other.upper.x), std::max(upper.y, other.upper.y),
      std::max(upper.z, other.upper.z) };
  }

  HALVIX_PORTABLE void include(const Vector& point) { merge({ point, point }); }

  [[nodiscard]] int longestAxis() const
  {
    const Vector sides = upper - lower;
    const int other = sides.y >= sides.z ? 1 : 2;
    return sides.x >= along(other, sides) ? 0 : other;
  }

  [[nodiscard]] double longestSide() const
  {
    return isEmpty() ? 0 : along(longestAxis(), upper - lower);
  }

  /// A lower bound, even after rounding, on the key from `point` to any point in the box.
  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyFrom(const Vector& point) const
  {
    const Vector nearest{ std::min(std::max(point.x, lower.x), upper.x),
      std::min(std::max(point.y, lower.y), upper.y),
      std::min(std::max(point.z, lower.z), upper.z) };
    return distanceKeyOf(squaredLength(nearest - point));
  }

  /// A lower bound on the key from any point in `other` to any point in this box.
  [[nodiscard]] DistanceKey keyFrom(const Box& other) const
  {
    const Vector up = lower - other.upper;
    const Vector down = other.lower - upper;
    return distanceKeyOf(squaredLength({ std::max({ up.x, down.x, 0.0 }),
      std::max({ up.y, down.y, 0.0 }), std::max({ up.z, down.z, 0.0 }) }));
  }

  /// A lower bound on the key from `point`, which is in the box, to any point outside the box.
  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyToBoundary(const Vector& point) const
  {
    const Vector down = point - lower;
    const Vector up = upper - point;
    const double distance =
      std::min(std::min(std::min(down.x, up.x), std::min(down.y, up.y)), std::min(down.z, up.z));
    return distanceKeyOf(distance * distance);
  }
};

} // namespace halvix::spatial
