// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"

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

/// The same for items that are one 32-bit number, in the order of their bits. A GPU sorts a short
/// list in its registers, since neighbouring threads' lists lie too far apart for their many stores
/// to coalesce.
template <int mostInRegisters, class T>
HALVIX_PORTABLE void sortNumbersSerially(T* numbers, Index count)
{
  static_assert(sizeof(T) == 4);
#ifdef __CUDA_ARCH__
  using Number = std::conditional_t<std::is_integral_v<T>, T, std::uint32_t>;
  if (count <= mostInRegisters)
  {
    std::uint32_t sorted[mostInRegisters];
    HALVIX_UNROLL
    for (int next = 0; next < mostInRegisters; ++next)
    {
      std::uint32_t number = next < count ? bitsOf(numbers[next]) : ~0U;
      HALVIX_UNROLL
      for (int place = 0; place < next; ++place)
      {
        const std::uint32_t held = sorted[place];
        sorted[place] = min(held, number);
        number = max(held, number);
      }
      sorted[next] = number;
    }
    HALVIX_UNROLL
    for (int place = 0; place < mostInRegisters; ++place)
    {
      if (place < count)
      {
        numbers[place] = T{ static_cast<Number>(sorted[place]) };
      }
    }
    return;
  }
#endif
  sortSerially(numbers, count, [](T one, T other) { return bitsOf(one) < bitsOf(other); });
}

} // namespace halvix
