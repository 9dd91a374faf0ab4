// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Analysis/KernelList.h"

#include "halvix/Primitives/Cuda/Histogram.cuh"
#include "halvix/Primitives/Cuda/MergeSort.cuh"

#include <cub/warp/warp_reduce.cuh>

namespace halvix
{
namespace particles
{

/// A block counts pairs in 32 bits of shared memory, whose atomics are the quickest.
template <class Real>
__device__ __forceinline__ void cudaThread(
  const SumNeighbors<Real>& kernel, Index sites, Index index)
{
  __shared__ std::uint32_t copied[SumNeighbors<Real>::mostCopiedBins];
  const int copiedBins = kernel.bins <= kernel.mostCopiedBins ? kernel.bins : 0;
  for (int bin = threadIdx.x; bin < copiedBins; bin += threadsPerBlock)
  {
    copied[bin] = 0;
  }
  __syncthreads();
  const auto addPairs = [&](int bin, Index count)
  {
    if (count > 1 || copiedBins == 0)
    {
      atomic::add(kernel.pairs + bin, count);
    }
    else if (atomicAdd(copied + bin, 1) == ~0U)
    {
      atomic::add(kernel.pairs + bin, Index{ 1 } << 32);
    }
  };
  if (index < sites)
  {
    const spatial::Site<Real> own = kernel.trees.own.sites[kernel.firstSite + index];
    typename SumNeighbors<Real>::Sums sums{ own.tag };
    kernel.addAll(sums, kernel.balls.around(own), addPairs);
    kernel.finish(kernel.firstSite + index, sums, addPairs);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < copiedBins; bin += threadsPerBlock)
  {
    atomic::add(kernel.pairs + bin, copied[bin]);
  }
}

constexpr int itemsSummedByAThread = 8;

template <class Counter>
Index cudaThreads(const SumByLabel<Counter>& /*kernel*/, Index items)
{
  return divideUp(items, itemsSummedByAThread * threadsPerWarp) * threadsPerWarp;
}

/// A warp holds the totals of one common label in registers, so that a large cluster's atomics do
/// not queue at one address.
template <class Counter>
__device__ __forceinline__ void cudaThread(
  const SumByLabel<Counter>& kernel, Index items, Index thread)
{
  using Totals = typename Counter::Totals;
  using Reduce = halvix_cccl::cub::WarpReduce<Totals>;
  __shared__ typename Reduce::TempStorage scratch[threadsPerBlock / threadsPerWarp];
  const Counter& counter = kernel.counter;
  const int lane = static_cast<int>(thread % threadsPerWarp);
  Totals totals{};
  Local held = noComponent;
  const auto flush = [&]
  {
    if (held != noComponent)
    {
      const Totals all = Reduce(scratch[threadIdx.x / threadsPerWarp])
                           .Reduce(totals,
                             [&](Totals one, const Totals& other)
                             {
                               counter.merge(one, other);
                               return one;
                             });
      lane == 0 ? counter.addTo(held, all) : void();
    }
    totals = {};
  };
  for (int step = 0; step < itemsSummedByAThread; ++step)
  {
    const Index item = (thread - lane) * itemsSummedByAThread + step * threadsPerWarp + lane;
    const Local label = item < items ? counter.labelOf(item) : noComponent;
    const Local candidate = __shfl_sync(wholeWarp, label, threadsPerWarp / 2);
    const int holders = __popc(__ballot_sync(wholeWarp, label == held && held != noComponent));
    if (__popc(__ballot_sync(wholeWarp, label == candidate)) > holders + threadsPerWarp / 4)
    {
      flush();
      held = candidate;
    }
    if (label != noComponent)
    {
      const Totals own = counter.totalsOf(item, label);
      label == held ? counter.merge(totals, own) : counter.addTo(label, own);
    }
  }
  flush();
}

} // namespace particles

HALVIX_ANALYSIS_KERNELS

} // namespace halvix
