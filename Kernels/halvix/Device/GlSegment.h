// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <array>

namespace halvix
{

/// Every value in an OpenGL buffer is a float, a 32-bit index, or a colour of four bytes.
constexpr Index glValueBytes = 4;

/// Turns the values of an array into those that OpenGL draws, alike on the host and on a GPU.
struct GlConversion
{
  /// Point numbers become 32-bit indices from `firstVertex` on.
  bool isIndices = false;
  std::uint32_t firstVertex = 0;

  /// Other values are vectors of three, and become the floats (value - shift) * scale.
  std::array<double, 3> shift{ 0, 0, 0 };
  std::array<double, 3> scale{ 1, 1, 1 };

  template <class T>
  [[nodiscard]] HALVIX_PORTABLE std::uint32_t index(T value) const
  {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(+value)) + firstVertex;
  }

  template <class T>
  [[nodiscard]] HALVIX_PORTABLE float component(T value, Index axis) const
  {
    return static_cast<float>((static_cast<double>(value) - shift[axis]) * scale[axis]);
  }
};

/// A packed array in host memory, and its place in an OpenGL buffer.
struct GlSegment
{
  ArrayView values;
  Index firstValue = 0;
  GlConversion conversion{};
};

} // namespace halvix
