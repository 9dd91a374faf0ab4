// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

namespace halvix
{

/// The first number below `count` for which `isBefore` fails, or else `count`. It is a binary
/// search for kernels, whose threads take no branch of their own.
template <class Number, class IsBefore>
HALVIX_PORTABLE Number partitionPoint(Number count, const IsBefore& isBefore)
{
  Number low = 0;
  for (Number high = count; low < high;)
  {
    const Number middle = low + (high - low) / 2;
    const bool goesUp = isBefore(middle);
    low = goesUp ? middle + 1 : low;
    high = goesUp ? high : middle;
  }
  return low;
}

} // namespace halvix
