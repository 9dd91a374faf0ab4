// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Lattice.h"
#include "halvix/Primitives/Frame.h"

#include <cmath>
#include <limits>
#include <type_traits>

/// How kernels read a grid: the positions and the values of its samples.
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

/// The fraction of an edge that changes a position on it by at least four steps of a float. It is
/// NaN for an edge without length.
HALVIX_PORTABLE double fractionThatFloatsResolve(const Vector& from, const Vector& to)
{
  double farthest = 0;
  double longest = 0;
  HALVIX_UNROLL
  for (int axis = 0; axis < 3; ++axis)
  {
    // A coordinate that is constant along the edge does not matter, however coarse it is.
    const double length = fabs(to[axis] - from[axis]);
    const double far = length > 0 ? fabs(from[axis]) + length : 0;
    farthest = far > farthest ? far : farthest;
    longest = length > longest ? length : longest;
  }
  return 4 * FLT_EPSILON * farthest / longest;
}

/// The bounds of the fraction of an edge that AvoidSamples keeps free at either end.
constexpr double leastMargin = 1e-3;
constexpr double greatestMargin = 0.125;

/// Moves a weight that is within two margins of an end, so that it is at least one away. Unlike a
/// clamp, this keeps the vertices of different isovalues apart.
HALVIX_PORTABLE double awayFromEnds(double weight, double resolved, bool doublePoints)
{
  double margin = resolved > leastMargin ? resolved : leastMargin;
  if (margin > greatestMargin)
  {
    // Floats cannot hold this surface anyway, so do not distort it for them.
    margin = doublePoints ? leastMargin : greatestMargin;
  }
  if (weight < 2 * margin)
  {
    return margin + 0.5 * weight;
  }
  return weight > 1 - 2 * margin ? 1 - margin - 0.5 * (1 - weight) : weight;
}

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
