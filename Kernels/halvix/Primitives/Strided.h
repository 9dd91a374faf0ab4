// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <array>
#include <cmath>
#include <cstring>

namespace halvix
{

/// The 16-bit floats of machine learning, which algorithms read as Float32.
enum class HalfFormat
{
  None,
  Float16,
  BFloat16
};

HALVIX_PORTABLE float widened(std::uint16_t bits, HalfFormat format)
{
  std::uint32_t wide = std::uint32_t{ bits } << 16;
  const std::uint32_t magnitude = bits & 0x7FFFU;
  if (format == HalfFormat::Float16)
  {
    constexpr std::uint32_t leastNormal = 0x400;
    constexpr std::uint32_t infinity = 0x7C00;
    if (magnitude < leastNormal)
    {
      return (bits == magnitude ? 0x1p-24F : -0x1p-24F) * static_cast<float>(magnitude);
    }
    // The exponent's bias grows by 112, and that of infinity and NaN twice as much.
    wide =
      (wide & 0x80000000U) | ((magnitude << 13) + ((magnitude < infinity ? 112U : 224U) << 23));
  }
  float value = 0;
  std::memcpy(&value, &wide, sizeof value);
  return value;
}

/// An array with a shape and any strides, as NumPy and DLPack describe one. An array of fewer
/// dimensions has leading axes of size 1.
struct StridedView
{
  static constexpr int axes = 4;
  using Indices = std::array<Index, axes>;

  const void* data = nullptr;
  ScalarType type = ScalarType::Float32;
  Indices shape{ 1, 1, 1, 1 };

  /// In elements. They may be negative or 0.
  Indices strides{};
  Location location{};

  /// If this is set, `type` is Float32, and the elements in memory have this format.
  HalfFormat half = HalfFormat::None;

  [[nodiscard]] Index size() const { return shape[0] * shape[1] * shape[2] * shape[3]; }
  [[nodiscard]] Index elementBytes() const { return half == HalfFormat::None ? sizeOf(type) : 2; }

  /// The bits of an element, as an unsigned integer of the size of `type`. Beyond the end of the
  /// last axis they are 0.
  template <class Word>
  [[nodiscard]] HALVIX_PORTABLE Word wordAt(const Indices& at) const
  {
    const Index offset =
      at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2] + at[3] * strides[3];
    Word word = 0;
    if (at[3] >= shape[3])
    {
      return word;
    }
    if (half == HalfFormat::None)
    {
      // The elements have another type than Word, which only a copy may ignore.
      std::memcpy(&word, static_cast<const Word*>(data) + offset, sizeof word);
    }
    else if constexpr (sizeof(Word) == sizeof(float))
    {
      const float value = widened(static_cast<const std::uint16_t*>(data)[offset], half);
      std::memcpy(&word, &value, sizeof word);
    }
    return word;
  }
};

/// Calls `function` with a zero of the unsigned integer type that is as large as `type`.
template <class Function>
void withWord(ScalarType type, const Function& function)
{
  const Index bytes = sizeOf(type);
  bytes == 1     ? function(std::uint8_t{})
    : bytes == 2 ? function(std::uint16_t{})
    : bytes == 4 ? function(std::uint32_t{})
                 : function(std::uint64_t{});
}

/// A copy in the same place, with the last axis running fastest and padded with zeros to `width`.
/// On a GPU it is made in the view's stream, and is complete on return.
HALVIX_EXPORT Array packed(const StridedView& view, Index width);

void packOnCuda(const StridedView& view, Index width, const Array& to);

} // namespace halvix
