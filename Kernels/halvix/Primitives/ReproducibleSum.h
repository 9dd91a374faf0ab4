// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"
#include "halvix/Primitives/Bits.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace halvix
{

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
    makeRoomFor(term);
    addWithin(term);
  }

  /// add() is makeRoomFor() and then addWithin(). After one makeRoomFor() with the largest term, a
  /// loop of addWithin() can be vectorised.
  HALVIX_PORTABLE void makeRoomFor(double term)
  {
    if (std::abs(term) * scale() >= radix)
    {
      raiseTo((static_cast<int>(bitsOf(std::abs(term)) >> fractionBits) - 1) / digitBits);
    }
  }

  HALVIX_PORTABLE void addWithin(double term)
  {
    double rest = term * scale();
    HALVIX_UNROLL
    for (std::int64_t& sum : digits_)
    {
      const auto digit = static_cast<std::int32_t>(rest);
      sum += digit;
      rest = (rest - digit) * radix;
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
    long double sum = 0;
    for (int place = places - 1; place >= 0; --place)
    {
      sum = sum / radix + static_cast<long double>(digits_[place]);
    }
    return static_cast<double>(sum / scale());
  }

private:
  static constexpr int fractionBits = 52;
  static constexpr int digitBits = 28;
  static constexpr double radix = 1 << digitBits;
  static constexpr int places = 4;

  /// The reciprocal of the highest place's unit. That unit is 2^(28 * top_ - 1022).
  [[nodiscard]] HALVIX_PORTABLE double scale() const
  {
    return doubleOf(static_cast<std::uint64_t>(2045 - top_ * digitBits) << fractionBits);
  }

  HALVIX_PORTABLE void raiseTo(std::int64_t top)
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

  /// This has 64 bits, since otherwise copies from a GPU would carry uninitialised padding.
  std::int64_t top_ = 0;
};

} // namespace halvix
