// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Spatial/Sites.h"

namespace halvix::spatial
{

// Z-order (Morton order) of floating-point positions, as if they were written out in fixed point
// (Connor and Kumar, 2010). No Morton code limits the precision, so any two points are told apart.

/// The position, from 1 up, of the highest fixed-point bit in which two numbers differ, or 0.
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

/// The size of the smallest Z-order cell that holds two sites. The level grows with each doubling
/// of a side, and its lowest two bits are the axis that separates the sites.
using Level = std::int16_t;

template <class Real>
HALVIX_PORTABLE Level levelBetween(const Site<Real>& one, const Site<Real>& other)
{
  return static_cast<Level>(std::max(4 * highestDifference(one.x, other.x),
    std::max(
      4 * highestDifference(one.y, other.y) + 1, 4 * highestDifference(one.z, other.z) + 2)));
}

/// Compares sites, which must have no NaN and no negative zero.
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
