// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <limits>

namespace halvix
{

/// A place in one partition's list, or a label for an entry of it.
using Slot = std::uint32_t;

/// The place of an entry that is dropped. All others are less.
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
