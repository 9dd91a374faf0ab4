// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Selection.h"

namespace halvix
{

/// A warp marks this many words, so that their loads are in flight together.
constexpr int wordsMarkedByAWarp = 4;

template <class Predicate>
Index cudaThreads(const Mark<Predicate>& /*kernel*/, Index words)
{
  return divideUp(words, wordsMarkedByAWarp) * threadsPerWarp;
}

template <class Predicate>
__device__ __forceinline__ void cudaThread(const Mark<Predicate>& kernel, Index words, Index thread)
{
  const Index firstWord = thread / threadsPerWarp * wordsMarkedByAWarp;
  const int lane = static_cast<int>(thread % threadsPerWarp);
  bool holds[wordsMarkedByAWarp];
  HALVIX_UNROLL
  for (int step = 0; step < wordsMarkedByAWarp; ++step)
  {
    const Index index = (firstWord + step) * marksPerWord + lane;
    holds[step] = kernel.holds(std::min(index, kernel.count - 1)) & (index < kernel.count);
  }
  std::uint32_t own = 0;
  HALVIX_UNROLL
  for (int step = 0; step < wordsMarkedByAWarp; ++step)
  {
    const std::uint32_t bits = __ballot_sync(wholeWarp, holds[step]);
    own = lane == step ? bits : own;
  }
  if (lane < wordsMarkedByAWarp && firstWord + lane < words)
  {
    kernel.marks[firstWord + lane] = own;
    kernel.counts[firstWord + lane] = __popc(own);
  }
}

} // namespace halvix
