// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Histogram.h"

namespace halvix
{

constexpr int histogramThreads = 1024;

/// For tables of up to this many entries, each block accumulates in shared memory first.
constexpr int mostSharedEntries = 4096;

template <class Kernel>
constexpr int cudaBlockThreads<FillHistograms<Kernel>> = histogramThreads;

template <class Kernel>
Index cudaThreads(const FillHistograms<Kernel>& fill, Index /*tables*/)
{
  constexpr Index mostBlocks = 1024;
  constexpr Index fewestIndicesPerThread = 16;
  return std::min(divideUp(fill.count, fewestIndicesPerThread), mostBlocks * histogramThreads);
}

template <class Kernel>
__device__ __forceinline__ void cudaThread(
  const FillHistograms<Kernel>& fill, Index /*tables*/, Index thread)
{
  const auto fillInto = [&](const Histogram& histogram)
  {
    for (Index index = thread; index < fill.count; index += Index{ gridDim.x } * histogramThreads)
    {
      fill.kernel(index, histogram);
    }
  };
  const Histogram whole{ fill.firstTable };
  if (fill.entries > mostSharedEntries)
  {
    fillInto(whole);
    return;
  }

  __shared__ Histogram::Entry entries[mostSharedEntries];
  for (int entry = threadIdx.x; entry < fill.entries; entry += histogramThreads)
  {
    entries[entry] = 0;
  }
  __syncthreads();
  fillInto({ entries });
  __syncthreads();
  for (int entry = threadIdx.x; entry < fill.entries; entry += histogramThreads)
  {
    if (entries[entry] != 0)
    {
      Kernel::rule == Histogram::Rule::Add ? whole.add(entry, entries[entry])
                                           : whole.max(entry, entries[entry]);
    }
  }
}

} // namespace halvix
