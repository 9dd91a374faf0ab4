// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <cstring>
#include <type_traits>

namespace halvix
{

HALVIX_PORTABLE int countBits(std::uint64_t word)
{
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

HALVIX_PORTABLE int lowestBit(std::uint64_t word)
{
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

HALVIX_PORTABLE int highestBit(std::uint64_t word)
{
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(word));
#else
  return 63 - __builtin_clzll(word);
#endif
}

/// A hash in which each bit depends on all of the word's: the last step of SplitMix64.
HALVIX_PORTABLE std::uint64_t mixBits(std::uint64_t word)
{
  word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
  word = (word ^ word >> 27) * 0x94D049BB133111EBU;
  return word ^ word >> 31;
}

template <class Real>
HALVIX_PORTABLE auto bitsOf(Real value)
{
  std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

HALVIX_PORTABLE float floatOf(std::uint32_t bits)
{
  float value = 0;
  std::memcpy(&value, &bits, sizeof bits);
  return value;
}

HALVIX_PORTABLE double doubleOf(std::uint64_t bits)
{
  double value = 0;
  std::memcpy(&value, &bits, sizeof bits);
  return value;
}

/// An integer above 0 that is ordered as the doubles are, for atomic maxima.
HALVIX_PORTABLE std::uint64_t orderedKeyOf(double value)
{
  const std::uint64_t bits = bitsOf(value);
  return bits >> 63U != 0 ? ~bits : bits | std::uint64_t{ 1 } << 63U;
}

HALVIX_PORTABLE double doubleOfKey(std::uint64_t key)
{
  return doubleOf(key >> 63U != 0 ? key ^ std::uint64_t{ 1 } << 63U : ~key);
}

} // namespace halvix
