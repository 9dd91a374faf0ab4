// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <vector>

namespace halvix
{

/// Copies values to consecutive places of a type. That is their own, a floating-point one, Int64,
/// or UInt8, which says whether they are other than zero.
void convert(const ArrayView& values, ScalarType type, void* to);

/// Some of the caller's values, and where in a buffer they belong.
struct CopySegment
{
  Index firstByte;

  /// Without data, they are zeros.
  ArrayView values;

  ScalarType type;

  [[nodiscard]] Index endByte() const { return firstByte + values.size * sizeOf(type); }
};

/// `count` of the values of arrays that lie end to end, from the `first` on.
std::vector<CopySegment> segmentsOf(
  const std::vector<ArrayView>& arrays, Index first, Index count, ScalarType type);

/// Writes a buffer's bytes from `begin` up to `end`, which cut no value. The segments rise, and
/// between them are zeros.
void writeSegments(const std::vector<CopySegment>& segments, Index begin, Index end, std::byte* to);

} // namespace halvix
