// SPDX-License-Identifier: BSD-3-Clause
// The arithmetic, written once for the CPU and the GPU. A kernel is a struct that holds its
// arguments, and whose call operator handles one index.
#pragma once

#include <halvix/Core/Basics.h>

#include <cmath>

namespace example
{

using halvix::Index;

/// The value of a reduction starts out neutral, and merges with others in any grouping.
struct Range
{
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  HALVIX_PORTABLE void merge(const Range& other)
  {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }
};

/// A reduction adds its index to a Value.
template <class Real>
struct FindRange
{
  using Value = Range;

  const Real* values;
  Index stride;

  HALVIX_PORTABLE void operator()(Index index, Range& range) const
  {
    if (const double value = values[index * stride]; std::isfinite(value))
    {
      range.merge({ value, value });
    }
  }
};

/// A map writes the result of its index.
template <class Real>
struct Rescale
{
  const Real* values;
  Index stride;
  Range range;
  double upper;
  Real* results;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const double value = values[index * stride];
    const double width = range.high > range.low ? range.high - range.low : 1;
    results[index] =
      static_cast<Real>(std::isfinite(value) ? (value - range.low) / width * upper : value);
  }
};

} // namespace example
