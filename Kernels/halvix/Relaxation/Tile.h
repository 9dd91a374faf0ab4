// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Core/Extent.h"

namespace halvix::relaxation
{

/// Direction 2a is the negative direction of axis a, and 2a + 1 the positive one.
constexpr int directions = 6;
constexpr int planeDirections = 4;

/// The box of samples that one subdomain solves (`own`), inside the box that its arrays cover
/// (`padded`). The padding is a halo on sides with a neighbouring tile, and elsewhere one layer of
/// samples outside the domain. So only the outermost layer needs a bounds check for its neighbours.
struct Tile
{
  Extent own;
  Extent padded;
  int dimensions = 2;

  [[nodiscard]] HALVIX_PORTABLE Local stride(int axis) const
  {
    return static_cast<Local>((axis > 0 ? padded.size[0] : 1) * (axis > 1 ? padded.size[1] : 1));
  }

  [[nodiscard]] HALVIX_PORTABLE Local step(int direction) const
  {
    return direction % 2 == 0 ? -stride(direction / 2) : stride(direction / 2);
  }

  /// The padded box without its outermost layer.
  [[nodiscard]] HALVIX_PORTABLE Extent inner() const
  {
    Extent box = padded;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      box.first[axis] += axis < dimensions ? 1 : 0;
      box.size[axis] -= axis < dimensions ? 2 : 0;
    }
    return box;
  }
};

/// An array of floats or doubles, for kernels that are not worth instantiating for both types.
struct Reals
{
  const void* values = nullptr;
  bool inDouble = false;

  HALVIX_PORTABLE explicit operator bool() const { return values != nullptr; }

  HALVIX_PORTABLE double operator[](Index index) const
  {
    return inDouble ? static_cast<const double*>(values)[index]
                    : static_cast<const float*>(values)[index];
  }
};

HALVIX_PORTABLE void storeReal(void* values, bool inDouble, Index at, double value)
{
  if (inDouble)
  {
    static_cast<double*>(values)[at] = value;
  }
  else
  {
    static_cast<float*>(values)[at] = static_cast<float>(value);
  }
}

/// A sample's state is one byte. Two bits give its role: outside the domain, fixed, or free (an
/// unknown). A free sample also has a link bit for each direction with a neighbour in the domain.
namespace state
{
constexpr std::uint8_t links = (1U << directions) - 1;
constexpr std::uint8_t role = 0xC0;

constexpr std::uint8_t outside = 0x00;
constexpr std::uint8_t fixed = 0x40;
constexpr int freeBit = 7;
constexpr std::uint8_t free = 1U << freeBit;

/// Free, and missing in the input.
constexpr std::uint8_t filled = 0xC0;
} // namespace state

} // namespace halvix::relaxation
