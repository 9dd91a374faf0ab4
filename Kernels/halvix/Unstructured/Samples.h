// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Primitives/Vector.h"

#include <optional>

namespace halvix::unstructured
{

/// Values on points or cells, in which only NaN and infinity stand for no data.
class Samples
{
public:
  Samples() = default;

  /// If it must put NaN for markers or hidden tuples, it makes a floating-point copy.
  Samples(const ArrayView& given, int width, bool areOnCells,
    std::optional<double> missingValue = {}, const Flags& hidden = {});

  /// Owns the values.
  Samples(const Array& given, int width, bool areOnCells, const Flags& hidden = {});

  ArrayView values;
  int components = 1;
  bool onCells = false;

  /// Only copies of this object have the same.
  std::uint64_t serial = 0;

private:
  std::shared_ptr<void> memory_;
};

/// Packed floats or doubles on a partition.
struct SampleView
{
  const void* data = nullptr;
  bool isDouble = false;
  int components = 1;

  /// The tuple's three components from `first` on. Those that it lacks are 0.
  [[nodiscard]] HALVIX_PORTABLE Vector at(Index tuple, int first) const
  {
    const auto read = [&](const auto* values) -> Vector
    {
      values += tuple * components + first;
      return { values[0], first + 1 < components ? values[1] : 0,
        first + 2 < components ? values[2] : 0 };
    };
    return isDouble ? read(static_cast<const double*>(data))
                    : read(static_cast<const float*>(data));
  }
};

} // namespace halvix::unstructured
