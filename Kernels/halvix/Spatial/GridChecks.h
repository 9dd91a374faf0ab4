// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Errors.h"

namespace halvix
{

/// Throws BadInput unless one of a grid's arrays has `needed` values.
inline void checkArray(const ArrayView& array, Index needed, const char* what)
{
  if (!array || array.size < needed || array.stride < 1)
  {
    throw BadInput(text("The grid needs ", needed, " ", what, " and has ", array ? array.size : 0,
      ", with stride ", array.stride, ". Correct the array or the extent."));
  }
}

} // namespace halvix
