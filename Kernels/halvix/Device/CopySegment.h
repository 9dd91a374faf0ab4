// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <limits>
#include <vector>

namespace halvix
{

/// The same values in host memory, for a step that only the host does. Values on a GPU are copied.
class HostView : public ArrayView
{
public:
  HostView() = default;
  HALVIX_EXPORT explicit HostView(const ArrayView& values);

  std::shared_ptr<void> copy;
};

template <class To, class From>
HALVIX_PORTABLE void convertFrom(const From* from, Index stride, Index count, To* to)
{
  for (Index index = 0; index < count; ++index)
  {
    const From value = from[index * stride];
    if constexpr (std::is_same_v<To, std::int64_t> && std::is_floating_point_v<From>)
    {
      constexpr auto beyond = static_cast<From>(std::numeric_limits<To>::max());
      to[index] = value >= -beyond && value < beyond ? static_cast<To>(value) : To{};
    }
    else if constexpr (std::is_same_v<To, std::int32_t> && !std::is_same_v<From, To>)
    {
      // A negative integer becomes a huge one.
      const auto bits = std::is_integral_v<From> ? static_cast<std::uint64_t>(+value) : ~0ULL;
      to[index] = bits >> 31 == 0 ? static_cast<To>(bits) : -1;
    }
    else
    {
      to[index] = static_cast<To>(+value);
    }
  }
}

/// Converts values to a contiguous array of `type`. That must be their own type, a floating-point
/// type, Int64, Int32, which is for indices and gives -1 for what can be none, or UInt8, which
/// gives 1 for each non-zero value.
HALVIX_PORTABLE void convertEach(const ArrayView& values, ScalarType type, void* to)
{
  withScalarType(values.type,
    [&](auto zero)
    {
      const auto into = [&](auto target)
      {
        convertFrom(static_cast<const decltype(zero)*>(values.data), values.stride, values.size,
          static_cast<decltype(target)*>(to));
      };
      if (type == values.type)
      {
        into(zero);
      }
      else if (type == ScalarType::Int32)
      {
        into(std::int32_t{});
      }
      else if (type == ScalarType::Int64 || type == ScalarType::UInt8)
      {
        static_assert(sizeof(bool) == 1);
        type == ScalarType::Int64 ? into(std::int64_t{}) : into(bool{});
      }
      else
      {
        withReal(type, into);
      }
    });
}

/// The same for the host, where a plain copy is quicker.
void convert(const ArrayView& values, ScalarType type, void* to);

/// Some of the caller's values, and where in a buffer they belong.
struct CopySegment
{
  Index firstByte;

  /// Null data stands for zeros.
  ArrayView values;

  ScalarType type;

  [[nodiscard]] Index endByte() const { return firstByte + values.size * sizeOf(type); }
};

/// The segments for `count` values of the concatenated arrays, from index `first` on.
HALVIX_EXPORT std::vector<CopySegment> segmentsOf(
  const std::vector<ArrayView>& arrays, Index first, Index count, ScalarType type);

/// Writes the bytes [begin, end) of a buffer to `to`. The range must not split a value, and the
/// segments must be in ascending order. Gaps between segments are filled with zeros.
void writeSegments(const std::vector<CopySegment>& segments, Index begin, Index end, std::byte* to);

} // namespace halvix
