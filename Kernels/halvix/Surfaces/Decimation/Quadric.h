// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Vector.h"

namespace halvix::surfaces
{

/// A weighted sum of squared distances from planes (Garland and Heckbert, 1997), as a function of
/// the offset from an origin. The origin is kept close by, so that floats are precise enough.
template <class Real>
struct Quadric
{
  using Offset = Triple<Real>;

  /// The value at x is x A x + 2 slope x + constant. These are A's xx, yy, zz and its yz, zx, xy.
  Offset diagonal{};
  Offset mixed{};
  Offset slope{};
  Real constant = 0;

  /// Adds a plane through the origin. `normal` has any length.
  HALVIX_PORTABLE void addPlane(const Offset& normal, Real weight)
  {
    if (const Real size = squaredLength(normal); size >= std::numeric_limits<Real>::min())
    {
      const Offset unit = normal * (1 / std::sqrt(size));
      diagonal = diagonal + Offset{ unit.x * unit.x, unit.y * unit.y, unit.z * unit.z } * weight;
      mixed = mixed + Offset{ unit.y * unit.z, unit.z * unit.x, unit.x * unit.y } * weight;
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Real weight() const { return diagonal.x + diagonal.y + diagonal.z; }

  [[nodiscard]] HALVIX_PORTABLE Offset times(const Offset& x) const
  {
    return { diagonal.x * x.x + mixed.z * x.y + mixed.y * x.z,
      mixed.z * x.x + diagonal.y * x.y + mixed.x * x.z,
      mixed.y * x.x + mixed.x * x.y + diagonal.z * x.z };
  }

  [[nodiscard]] HALVIX_PORTABLE Real at(const Offset& x) const
  {
    return constant + dot(x, times(x) + slope + slope);
  }

  /// The same function, with its origin at `x`.
  [[nodiscard]] HALVIX_PORTABLE Quadric about(const Offset& x) const
  {
    const Offset steeper = slope + times(x);
    return { diagonal, mixed, steeper, constant + dot(x, steeper + slope) };
  }

  HALVIX_PORTABLE Quadric operator+(const Quadric& other) const
  {
    return { diagonal + other.diagonal, mixed + other.mixed, slope + other.slope,
      constant + other.constant };
  }

  /// Where it is least. A weak pull to the origin decides the directions in which it is flat.
  [[nodiscard]] HALVIX_PORTABLE Offset lowestPoint() const
  {
    const Real pull = Real{ 1e-3 } * weight();
    if (!(pull >= std::numeric_limits<Real>::min()))
    {
      return {};
    }
    // Gaussian elimination needs no pivoting, since the matrix is positive definite.
    const Real first = 1 / (diagonal.x + pull);
    const Real yx = mixed.z * first;
    const Real zx = mixed.y * first;
    const Real second = 1 / (diagonal.y + pull - yx * mixed.z);
    const Real yz = mixed.x - yx * mixed.y;
    const Real zy = yz * second;
    const Real slopeY = slope.y - yx * slope.x;
    const Real z =
      -(slope.z - zx * slope.x - zy * slopeY) / (diagonal.z + pull - zx * mixed.y - zy * yz);
    const Real y = -slopeY * second - zy * z;
    return { -slope.x * first - yx * y - zx * z, y, z };
  }
};

} // namespace halvix::surfaces
