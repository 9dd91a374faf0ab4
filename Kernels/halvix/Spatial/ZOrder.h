// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Spatial/Sites.h"

namespace halvix::spatial
{

/// A cell's indices with their bits interleaved, which sorts the cells of a grid in Z-order. The
/// smaller the exclusive or of two codes, the smaller the aligned box that holds both cells.
using MortonCode = std::uint64_t;

/// Takes 21 bits of each index. In two dimensions `z` must be 0.
HALVIX_PORTABLE MortonCode mortonCodeOf(
  MortonCode x, MortonCode y, MortonCode z, int dimensions = 3)
{
  const auto spread = [gap = dimensions - 1](MortonCode bits)
  {
    bits &= 0x1FFFFF;
    bits = (bits | bits << 16 * gap) & (gap == 1 ? 0x0000FFFF0000FFFF : 0x001F00000000FFFF);
    bits = (bits | bits << 8 * gap) & (gap == 1 ? 0x00FF00FF00FF00FF : 0x001F0000FF0000FF);
    bits = (bits | bits << 4 * gap) & (gap == 1 ? 0x0F0F0F0F0F0F0F0F : 0x100F00F00F00F00F);
    bits = (bits | bits << 2 * gap) & (gap == 1 ? 0x3333333333333333 : 0x10C30C30C30C30C3);
    return (bits | bits << gap) & (gap == 1 ? 0x5555555555555555 : 0x1249249249249249);
  };
  return spread(x) | spread(y) << 1 | spread(z) << 2;
}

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
