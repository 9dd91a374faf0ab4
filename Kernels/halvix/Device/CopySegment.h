// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <vector>

namespace halvix
{

/// Converts values to a contiguous array of `type`. That must be their own type, a floating-point
/// type, Int64, or UInt8, which gives 1 for each non-zero value.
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
std::vector<CopySegment> segmentsOf(
  const std::vector<ArrayView>& arrays, Index first, Index count, ScalarType type);

/// Writes the bytes [begin, end) of a buffer to `to`. The range must not split a value, and the
/// segments must be in ascending order. Gaps between segments are filled with zeros.
void writeSegments(const std::vector<CopySegment>& segments, Index begin, Index end, std::byte* to);

} // namespace halvix
