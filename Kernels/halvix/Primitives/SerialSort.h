// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

namespace halvix
{

/// Shell's sort, for one thread of a kernel. A short list takes a single pass of insertions, and a
/// long one does not take quadratic time.
template <class T, class Less>
HALVIX_PORTABLE void sortSerially(T* items, Index count, const Less& less)
{
  Index gap = 1;
  while (gap < count / 16)
  {
    gap = 3 * gap + 1;
  }
  for (; gap > 0; gap /= 3)
  {
    for (Index next = gap; next < count; ++next)
    {
      const T item = items[next];
      Index place = next;
      for (; place >= gap && less(item, items[place - gap]); place -= gap)
      {
        items[place] = items[place - gap];
      }
      items[place] = item;
    }
  }
}

} // namespace halvix
