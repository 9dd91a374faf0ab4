// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Spatial/Geometry.h"

#include <type_traits>

// Distances in double decide, so that float points get the neighbours that the same values would
// get as doubles. Searches work in the points' type, and turn to double only for a close call.

namespace halvix::spatial
{

/// Flushes doubles below 1e-135, and negative zeros, to 0. Squared distances between such tiny
/// coordinates can underflow to 0, and a search among so many ties takes quadratic time.
template <class Real>
HALVIX_PORTABLE Triple<Real> snapped(const Triple<Real>& point)
{
  const auto snap = [](Real coordinate)
  { return sizeof(Real) == 8 && std::abs(double{ coordinate }) < 1e-135 ? 0 : coordinate + 0; };
  return { snap(point.x), snap(point.y), snap(point.z) };
}

/// A distinct finite position, which stands for all input points that coincide there. In a tree,
/// `tag` starts as their number. The alignment lets a GPU load a site 16 bytes at a time.
template <class Real>
struct alignas(16) Site
{
  using Tag = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  Real x;
  Real y;
  Real z;
  Tag tag;

  [[nodiscard]] HALVIX_PORTABLE Triple<Real> position() const { return { x, y, z }; }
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

/// No squared distance with this key is larger.
HALVIX_PORTABLE double largestSquareOf(DistanceKey key)
{
  return key >= distanceKeyOf(infinity) ? infinity
                                        : doubleOf(static_cast<std::uint64_t>(key + 1) << 32);
}

/// The point of a closed box that is nearest to `point`.
template <class Real, class Bound>
HALVIX_PORTABLE Triple<Real> nearestIn(const Region<Bound>& box, const Triple<Real>& point)
{
  const auto within = [](Real at, Real low, Real high)
  { return std::min(std::max(at, low), high); };
  return { within(point.x, box.low.x, box.high.x), within(point.y, box.low.y, box.high.y),
    within(point.z, box.low.z, box.high.z) };
}

/// A lower bound, even after rounding, on the key from `point` to any point in the box.
HALVIX_PORTABLE DistanceKey keyBetween(const Box& box, const Vector& point)
{
  const Vector nearest{ std::min(std::max(point.x, box.low[0]), box.high[0]),
    std::min(std::max(point.y, box.low[1]), box.high[1]),
    std::min(std::max(point.z, box.low[2]), box.high[2]) };
  return distanceKeyOf(squaredLength(nearest - point));
}

/// A lower bound on the key from any point in one box to any point in the other.
inline DistanceKey keyBetween(const Box& box, const Box& other)
{
  const auto gap = [&](int axis) {
    return std::max({ box.low[axis] - other.high[axis], other.low[axis] - box.high[axis], 0.0 });
  };
  return distanceKeyOf(squaredLength({ gap(0), gap(1), gap(2) }));
}

/// A lower bound on the key from `point`, which is in the box, to any point outside the box.
HALVIX_PORTABLE DistanceKey keyToBoundary(const Box& box, const Vector& point)
{
  const Vector down = point - vectorOf(box.low);
  const Vector up = vectorOf(box.high) - point;
  const double distance =
    std::min(std::min(std::min(down.x, up.x), std::min(down.y, up.y)), std::min(down.z, up.z));
  return distanceKeyOf(distance * distance);
}

} // namespace halvix::spatial
