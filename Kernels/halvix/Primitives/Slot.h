// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <limits>

namespace halvix
{

/// An index into an array on one partition, or a label such as an entry's destination.
using Slot = std::uint32_t;

/// The Slot of an entry that is dropped. Every valid Slot is smaller.
constexpr Slot nowhere = std::numeric_limits<Slot>::max();

/// An index into the arrays of one subdomain, where differences and negative values are needed.
using Local = std::int32_t;

/// The bits that the numbers below `count` need.
constexpr int bitsFor(Index count)
{
  int bits = 0;
  while (Index{ 1 } << bits < count)
  {
    ++bits;
  }
  return bits;
}

} // namespace halvix
