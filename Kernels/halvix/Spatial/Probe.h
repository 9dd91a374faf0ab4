// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Sites.h"

namespace halvix::spatial
{

/// Measures distance keys from one position, in the arithmetic of its type.
template <class Real>
class Probe;

template <>
class Probe<double>
{
public:
  /// Keys that differ by more than this are in the order of their distances.
  static constexpr DistanceKey slack = 0;

  HALVIX_PORTABLE Probe(const Vector& query, int /*exponent*/)
    : query_(query)
  {
  }

  [[nodiscard]] HALVIX_PORTABLE const Vector& query() const { return query_; }
  [[nodiscard]] HALVIX_PORTABLE Vector offsetTo(const Vector& point) const
  {
    return point - query_;
  }
  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyTo(const Vector& point) const
  {
    return distanceKeyOf(squaredLength(offsetTo(point)));
  }
  [[nodiscard]] HALVIX_PORTABLE double distanceTo(const Vector& point) const
  {
    return std::sqrt(squaredLength(offsetTo(point)));
  }

  /// Turn a bound on true keys into one on the probe's, and back.
  [[nodiscard]] HALVIX_PORTABLE static DistanceKey fromTrue(DistanceKey bound) { return bound; }
  [[nodiscard]] HALVIX_PORTABLE static DistanceKey toTrue(DistanceKey bound) { return bound; }

private:
  Vector query_;
};

/// Offsets are scaled by a power of two, so that no unit of length makes their squares overflow.
/// Rounding then moves a key by at most 1. Distances 1e15 times too short or too long for the scale
/// share the least or the greatest key.
template <>
class Probe<float>
{
public:
  static constexpr DistanceKey slack = 2;

  /// Distances of about 2^exponent are expected.
  HALVIX_PORTABLE Probe(const Triple<float>& query, int exponent)
    : query_(query)
  {
    const int power = std::max(-126, std::min(std::min(-exponent, 126), 125 - exponentOf(query)));
    scale_ = floatOf(static_cast<std::uint32_t>(127 + power) << 23);
    start_ = query * -scale_;
    firstKey_ = (1023 - 127 - 2 * power) * doublingOfKey;
  }

  /// That of the largest coordinate.
  HALVIX_PORTABLE static int exponentOf(const Triple<float>& vector)
  {
    const float largest =
      std::max(std::abs(vector.x), std::max(std::abs(vector.y), std::abs(vector.z)));
    return static_cast<int>(bitsOf(largest) >> 23) - 127;
  }

  [[nodiscard]] HALVIX_PORTABLE const Triple<float>& query() const { return query_; }
  [[nodiscard]] HALVIX_PORTABLE float scale() const { return scale_; }

  /// The same scale, from another position.
  [[nodiscard]] HALVIX_PORTABLE Probe movedTo(const Triple<float>& query) const
  {
    Probe moved = *this;
    moved.query_ = query;
    moved.start_ = query * -scale_;
    return moved;
  }

  /// Both are scaled.
  [[nodiscard]] HALVIX_PORTABLE Triple<float> offsetTo(const Triple<float>& point) const
  {
    return { std::fma(point.x, scale_, start_.x), std::fma(point.y, scale_, start_.y),
      std::fma(point.z, scale_, start_.z) };
  }
  [[nodiscard]] HALVIX_PORTABLE float squaredTo(const Triple<float>& point) const
  {
    return fusedSquare(offsetTo(point));
  }

  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyOf(float squared) const
  {
    return static_cast<DistanceKey>(std::max(bitsOf(squared), bitsOf(leastSquare)) >> 3) +
      firstKey_;
  }
  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyTo(const Triple<float>& point) const
  {
    return keyOf(squaredTo(point));
  }

  /// Right to two units in the last place.
  [[nodiscard]] HALVIX_PORTABLE float distanceTo(const Triple<float>& point) const
  {
    const float squared = squaredTo(point);
    return squared > leastSquare && squared < 1 / leastSquare
      ? std::sqrt(squared) * floatOf((254U << 23) - bitsOf(scale_))
      : static_cast<float>(std::sqrt(squaredLength(vectorOf(point) - vectorOf(query_))));
  }

  [[nodiscard]] HALVIX_PORTABLE DistanceKey fromTrue(DistanceKey bound) const
  {
    return bound > anyDistance - slack ? bound : std::max(bound + slack, keyOf(0));
  }
  [[nodiscard]] HALVIX_PORTABLE DistanceKey toTrue(DistanceKey bound) const
  {
    return bound < keyOf(FLT_MAX) ? bound : anyDistance;
  }

private:
  static constexpr float leastSquare = 0x1p-100F;

  Triple<float> query_;
  Triple<float> start_{};
  float scale_;
  DistanceKey firstKey_;
};

} // namespace halvix::spatial
