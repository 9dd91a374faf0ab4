// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <algorithm>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace halvix
{

/// A memcpy for a short part of a long array that will not be read soon. It writes past the cache,
/// so the memory's old content is not fetched first.
inline void streamBytes(void* to, const void* from, Index count)
{
  auto* const target = static_cast<char*>(to);
  const auto* const source = static_cast<const char*>(from);
  Index done = 0;
#ifdef __x86_64__
  constexpr Index width = sizeof(__m128i);
  done = std::min<Index>(count, -reinterpret_cast<std::uintptr_t>(to) % width);
  std::memcpy(target, source, done);
  for (; done + width <= count; done += width)
  {
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + done),
      _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(target + done, source + done, count - done);
}

} // namespace halvix
