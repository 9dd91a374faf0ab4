#pragma once

#include "halvix/Runtime/Basics.h"

#include <cmath>
#include <cstring>

namespace halvix
{

HALVIX_PORTABLE std::uint64_t bitsOf(double value)
{
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// A sum of up to 2^35 finite doubles whose bits do not depend on their order or grouping.
///
/// Each term is cut into digits at fixed binary places, which add exactly as integers. The four
/// places from the largest term down are kept, so a term loses less than 2^-80 of the largest
/// (Demmel and Nguyen, "Parallel reproducible summation", 2015).
class ReproducibleSum
{
public:
  HALVIX_PORTABLE void add(double term)
  {
    const std::uint64_t bits = bitsOf(term);
    const int stored = static_cast<int>(bits >> fractionBits) & 0x7FF;
    const std::uint64_t implicitOne = std::uint64_t{ 1 } << fractionBits;
    const std::uint64_t mantissa = (bits & (implicitOne - 1)) | (stored > 0 ? implicitOne : 0);
    const unsigned exponent = stored > 0 ? stored : 1;
    const int highPlace = static_cast<int>(exponent / digitBits) + 2;
    const unsigned shift = exponent % digitBits;
    const int sign = term < 0 ? -1 : 1;
    const int high = sign * static_cast<int>(mantissa >> (2 * digitBits - shift));
    const int middle = sign * static_cast<int>((mantissa >> (digitBits - shift)) & digitMask);
    const int low = sign * static_cast<int>((mantissa << shift) & digitMask);

    raiseTo(highPlace);
    const int below = top_ - highPlace;
    HALVIX_UNROLL
    for (int place = 0; place < places; ++place)
    {
      digits_[place] += (below == place ? high : 0) + (below == place - 1 ? middle : 0) +
        (below == place - 2 ? low : 0);
    }
  }

  HALVIX_PORTABLE void merge(ReproducibleSum other)
  {
    raiseTo(other.top_);
    other.raiseTo(top_);
    HALVIX_UNROLL
    for (int place = 0; place < places; ++place)
    {
      digits_[place] += other.digits_[place];
    }
  }

  [[nodiscard]] double value() const
  {
    constexpr int exponentOfLastBit = -1023 - fractionBits;
    long double sum = 0;
    for (const std::int64_t digit : digits_)
    {
      sum = std::ldexp(sum, digitBits) + static_cast<long double>(digit);
    }
    return static_cast<double>(
      std::ldexp(sum, (top_ - places + 1) * digitBits + exponentOfLastBit));
  }

private:
  static constexpr int fractionBits = 52;
  static constexpr int digitBits = 28;
  static constexpr std::uint64_t digitMask = (1U << digitBits) - 1;
  static constexpr int places = 4;

  HALVIX_PORTABLE void raiseTo(int top)
  {
    if (top > top_)
    {
      for (int step = 0; step < top - top_ && step < places; ++step)
      {
        digits_[3] = digits_[2];
        digits_[2] = digits_[1];
        digits_[1] = digits_[0];
        digits_[0] = 0;
      }
      top_ = top;
    }
  }

  /// The highest place comes first.
  std::int64_t digits_[places] = {};
  int top_ = 0;
};

} // namespace halvix
