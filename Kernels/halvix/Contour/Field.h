// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Geometry.h"

#include <limits>
#include <type_traits>

namespace halvix::contour
{

/// Returns a - b without integer overflow. It is exact for 64-bit integers that are close.
template <class T>
HALVIX_PORTABLE double difference(T a, T b)
{
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
  {
    const auto wideA = static_cast<std::uint64_t>(a);
    const auto wideB = static_cast<std::uint64_t>(b);
    return a >= b ? static_cast<double>(wideA - wideB) : -static_cast<double>(wideB - wideA);
  }
  else
  {
    return static_cast<double>(a) - static_cast<double>(b);
  }
}

/// An isovalue, prepared for comparison with values of type T. A sample is "inside" if its value is
/// at or above the isovalue.
template <class T>
struct Level
{
  double isovalue = 0;

  /// The least T that is at or above the isovalue, so that comparisons in type T are exact.
  T threshold{};

  /// True if the isovalue is above every T. `threshold` is then the lowest T, so the kernels see
  /// all samples as inside, which gives the same empty surface.
  bool unreachable = false;

  explicit Level(double value)
    : isovalue(value)
    , threshold(std::numeric_limits<T>::lowest())
  {
    using Limits = std::numeric_limits<T>;
    unreachable = std::is_integral_v<T> ? std::ceil(value) >= std::ldexp(1.0, Limits::digits)
                                        : value > static_cast<double>(Limits::max());
    if (unreachable || value <= static_cast<double>(Limits::lowest()))
    {
      return;
    }
    if constexpr (std::is_integral_v<T>)
    {
      threshold = static_cast<T>(std::ceil(value));
    }
    else
    {
      const auto nearest = static_cast<T>(value);
      threshold = nearest < value ? std::nextafter(nearest, Limits::max()) : nearest;
    }
  }

  [[nodiscard]] bool isInside(T value) const { return !unreachable && value >= threshold; }

  /// The interpolation weight of the isovalue: 0 at `from`, and 1 at `to`.
  [[nodiscard]] HALVIX_PORTABLE double weightBetween(T from, T to) const
  {
    if constexpr (std::is_integral_v<T>)
    {
      return (isovalue - static_cast<double>(threshold) + difference(threshold, from)) /
        difference(to, from);
    }
    else
    {
      const double span = difference(to, from);
      return isFinite(span) ? (isovalue - from) / span
                            : (0.5 * isovalue - 0.5 * from) / (0.5 * to - 0.5 * from);
    }
  }
};

/// A view of a grid's samples from index `first` on, in host or device memory.
template <class T>
struct Field
{
  Lattice lattice;
  Geometry geometry;
  const T* values = nullptr;
  Index stride = 1;
  Index first = 0;

  /// Whether there may be gaps: samples that are not finite, missing, hidden or without a position.
  bool hasGaps = false;
  bool hasMissingValue = false;
  T missingValue{};
  const std::uint8_t* flags = nullptr;
  std::uint8_t hiddenMask = 0;

  [[nodiscard]] HALVIX_PORTABLE T at(Index sample) const
  {
    return values[(sample - first) * stride];
  }

  [[nodiscard]] HALVIX_PORTABLE bool isUsable(Index sample) const
  {
    if (!hasGaps)
    {
      return true;
    }
    const T value = at(sample);
    return isFinite(static_cast<double>(value)) && !(hasMissingValue && value == missingValue) &&
      !(flags && (flags[sample - first] & hiddenMask) != 0) &&
      !(geometry.points && !isFinite(geometry.point(sample)));
  }

  /// Central differences in world units, one-sided beside a border or a gap.
  [[nodiscard]] HALVIX_PORTABLE Vector gradientAt(const Site& site) const
  {
    double change[3] = {};
    Frame spans;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      const Index step = lattice.stride[axis];
      if (step == 0)
      {
        continue;
      }
      const Index index = site.along[axis];
      const Index back = index > 0 && isUsable(site.sample - step) ? 1 : 0;
      const Index ahead = index + 1 < lattice.size[axis] && isUsable(site.sample + step) ? 1 : 0;
      const Index low = site.sample - back * step;
      const Index high = site.sample + ahead * step;
      change[axis] = difference(at(high), at(low));
      if (geometry.points)
      {
        spans.axis[axis] = geometry.point(high) - geometry.point(low);
      }
      else if (geometry.coordinates)
      {
        change[axis] /=
          geometry.coordinate(axis, index + ahead) - geometry.coordinate(axis, index - back);
      }
      else if (back + ahead == 2)
      {
        change[axis] *= 0.5;
      }
    }
    const Vector gradient =
      geometry.points ? spans.dual(lattice.isFlat()).times(change) : geometry.dual.times(change);
    // A collapsed cell has no finite gradient.
    return isFinite(gradient) ? gradient : Vector{};
  }
};

} // namespace halvix::contour
