// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Core/Extent.h"

namespace halvix::relaxation
{

/// Direction 2a points down axis a, and 2a + 1 up it.
constexpr int directions = 6;
constexpr int planeDirections = 4;

/// The samples that one subdomain solves, in a padded box that all its arrays share. The padding is
/// a halo on sides with a neighbour, and one layer of outside samples on the others. So a kernel
/// can read the neighbours of any sample but the outermost without a test.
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

/// Floats or doubles, for kernels that are not worth a copy for each.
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

/// All that the solvers know of a sample, in one byte: its role, and for a free sample a bit for
/// each direction in which it has a neighbour in the domain.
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
