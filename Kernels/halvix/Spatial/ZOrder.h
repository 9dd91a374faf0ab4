// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::spatial
{

// The Z-curve through all floating-point positions, as if they were written out in fixed point
// (Connor and Kumar, 2010). With no key to run out of bits, it tells any two points apart.

/// The place of the first bit in which two numbers differ, from 1 up, or 0 for none.
template <class Real>
HALVIX_PORTABLE int highestDifference(Real one, Real other)
{
  constexpr int fractionBits = std::numeric_limits<Real>::digits - 1;
  constexpr int signBit = 8 * sizeof(Real) - 1;
  constexpr int aboveAllExponents = 4096;
  const auto differing = bitsOf(one) ^ bitsOf(other);
  const int bit = highestBit(differing | 1U);
  const auto exponent =
    static_cast<int>(std::max(bitsOf(one), bitsOf(other)) << 1U >> (fractionBits + 1));
  const int place =
    bit == signBit ? aboveAllExponents : std::max(exponent, 1) + std::min(bit, +fractionBits);
  return differing == 0 ? 0 : place;
}

/// How large a cell of the curve must be to hold two sites. It grows with each doubling of a side,
/// and its lowest two bits are the axis that parts them.
using Level = std::int16_t;

template <class Real>
HALVIX_PORTABLE Level levelBetween(const Site<Real>& one, const Site<Real>& other)
{
  return static_cast<Level>(std::max(4 * highestDifference(one.x, other.x),
    std::max(
      4 * highestDifference(one.y, other.y) + 1, 4 * highestDifference(one.z, other.z) + 2)));
}

/// For sites with no NaN and no negative zero.
struct InZOrder
{
  template <class Real>
  HALVIX_PORTABLE bool operator()(const Site<Real>& one, const Site<Real>& other) const
  {
    const int axis = levelBetween(one, other) & 3;
    return along(axis, one) < along(axis, other);
  }
};

} // namespace halvix::spatial
