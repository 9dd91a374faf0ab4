#pragma once

#include "halvix/Runtime/Primitives/Bits.h"
#include "halvix/Runtime/Primitives/Vector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace halvix::neighbors
{

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Distances are always taken in double, so that float points get the neighbours that the same
/// values would get as doubles.
template <class Real>
using Point = Triple<Real>;

/// Takes the tiniest coordinates as 0, and a negative zero too. Distances between them would all
/// underflow to 0, and a search among so many ties takes quadratic time.
template <class Real>
HALVIX_PORTABLE Point<Real> snapped(const Point<Real>& point)
{
  const auto snap = [](Real coordinate)
  { return sizeof(Real) == 8 && std::abs(double{ coordinate }) < 1e-135 ? 0 : coordinate + 0; };
  return { snap(point.x), snap(point.y), snap(point.z) };
}

/// A point with a word for its user, which a GPU loads in 16-byte pieces.
template <class Real>
struct alignas(16) Site
{
  using Tag = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  Real x;
  Real y;
  Real z;
  Tag tag;
};

/// The upper half of a squared distance's bits. A lesser grade is a shorter distance; equal grades
/// are within a millionth of each other.
using Grade = std::int32_t;

constexpr Grade anyDistance = std::numeric_limits<Grade>::max();

/// What twice the squared distance adds.
constexpr Grade doublingOfGrade = 1 << 20;

HALVIX_PORTABLE Grade gradeOf(double squaredDistance)
{
  return static_cast<Grade>(bitsOf(squaredDistance) >> 32);
}

/// Empty until something is merged into it.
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

  /// No point in the box has a lesser one, whatever the rounding.
  [[nodiscard]] HALVIX_PORTABLE Grade gradeFrom(const Vector& point) const
  {
    const Vector nearest{ std::min(std::max(point.x, lower.x), upper.x),
      std::min(std::max(point.y, lower.y), upper.y),
      std::min(std::max(point.z, lower.z), upper.z) };
    return gradeOf(squaredLength(nearest - point));
  }

  /// The same from any point of another box.
  [[nodiscard]] Grade gradeFrom(const Box& other) const
  {
    const Vector up = lower - other.upper;
    const Vector down = other.lower - upper;
    return gradeOf(squaredLength({ std::max({ up.x, down.x, 0.0 }), std::max({ up.y, down.y, 0.0 }),
      std::max({ up.z, down.z, 0.0 }) }));
  }

  /// For a point in the box: no point outside it has a lesser one.
  [[nodiscard]] HALVIX_PORTABLE Grade gradeOfWayOut(const Vector& point) const
  {
    const Vector down = point - lower;
    const Vector up = upper - point;
    const double way =
      std::min(std::min(std::min(down.x, up.x), std::min(down.y, up.y)), std::min(down.z, up.z));
    return gradeOf(way * way);
  }
};

} // namespace halvix::neighbors
