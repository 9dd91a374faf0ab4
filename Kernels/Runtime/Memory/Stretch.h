#pragma once

#include "halvix/Runtime/Arrays.h"

#include <vector>

namespace halvix
{

/// Copies values to consecutive places of a type. That is their own, a floating-point one, Int64,
/// or UInt8, which says whether they are other than zero.
void convert(const ArrayView& values, ScalarType type, void* to);

/// Some of the caller's values, and where in a buffer they belong.
struct Stretch
{
  Index firstByte;

  /// Without data, they are zeros.
  ArrayView values;

  ScalarType type;

  [[nodiscard]] Index endByte() const { return firstByte + values.size * sizeOf(type); }
};

/// `count` of the values of arrays that lie end to end, from the `first` on.
std::vector<Stretch> stretchesOf(
  const std::vector<ArrayView>& arrays, Index first, Index count, ScalarType type);

/// Writes a buffer's bytes from `begin` up to `end`, which cut no value. The stretches rise, and
/// between them are zeros.
void writeStretches(const std::vector<Stretch>& stretches, Index begin, Index end, std::byte* to);

} // namespace halvix
