// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/MergeSort.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{
namespace labels
{

/// A warp compares the values of its words together, one word after the other, so that it reads
/// adjacent ones.
template <class Bits>
__device__ __forceinline__ void cudaThread(const FindFaces<Bits>& find, Index words, Index word)
{
  const auto lane = static_cast<int>(word % threadsPerWarp);
  const Place first = find.net.cellOf(64 * word);
#pragma unroll 1
  for (int axis = 0; axis < 3; ++axis)
  {
    const Pairs own = word < words ? find.pairsOf(first, axis) : Pairs{};
    Word differing = 0;
#pragma unroll 4
    for (int owner = 0; owner < threadsPerWarp; ++owner)
    {
      const Pairs pairs{ __shfl_sync(wholeWarp, own.own, owner),
        __shfl_sync(wholeWarp, own.other, owner), __shfl_sync(wholeWarp, own.held, owner) };
      const bool low = find.differ(pairs, lane);
      const bool high = find.differ(pairs, threadsPerWarp + lane);
      const Word bits =
        __ballot_sync(wholeWarp, low) | Word{ __ballot_sync(wholeWarp, high) } << threadsPerWarp;
      differing = owner == lane ? bits : differing;
    }
    if (word < words)
    {
      find.store(word, first, axis, own, differing);
    }
  }
}

/// The first of a warp's lanes that have the same label enters the sum of them all.
__device__ __forceinline__ void cudaThread(const EmitQuads& kernel, Index quads, Index quad)
{
  const auto lane = static_cast<int>(quad % threadsPerWarp);
  const std::array<Row, 2> sides = quad < quads ? kernel.emit(quad) : std::array<Row, 2>{};
#pragma unroll
  for (int side = 0; side < 2; ++side)
  {
    Row sum = sides[side];
    const unsigned peers = __match_any_sync(wholeWarp, sum.key);
    // Each step doubles both the lanes that a sum has, and the way to the next sum.
    const unsigned later = peers & (~1U << lane);
    int next = __ffs(static_cast<int>(later)) - 1;
    while (__any_sync(wholeWarp, next >= 0))
    {
      const int from = next < 0 ? lane : next;
      const Row other{ 0, __shfl_sync(wholeWarp, sum.voxels, from),
        __shfl_sync(wholeWarp, sum.volume, from), __shfl_sync(wholeWarp, sum.area, from) };
      sum.add(next < 0 ? Row{} : other);
      next = __shfl_sync(wholeWarp, next, from);
    }
    if (lowestBit(peers) == lane)
    {
      kernel.table.enter(sum);
    }
  }
}

} // namespace labels

HALVIX_LABEL_KERNELS

} // namespace halvix
