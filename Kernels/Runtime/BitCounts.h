#pragma once

#include "halvix/Runtime/Basics.h"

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

} // namespace halvix
