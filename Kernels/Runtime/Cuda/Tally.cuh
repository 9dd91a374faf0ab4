#pragma once

#include "halvix/Runtime/Cuda/Launch.cuh"
#include "halvix/Runtime/Primitives/Tally.h"

namespace halvix
{

constexpr int tallyThreads = 1024;

/// Up to this many entries, each block of threads tallies in shared memory first.
constexpr int mostSharedEntries = 4096;

template <class Kernel>
constexpr int cudaBlockThreads<Tallying<Kernel>> = tallyThreads;

template <class Kernel>
Index cudaThreads(const Tallying<Kernel>& tallying, Index /*tables*/)
{
  constexpr Index mostBlocks = 1024;
  constexpr Index fewestIndicesPerThread = 16;
  return std::min(divideUp(tallying.count, fewestIndicesPerThread), mostBlocks * tallyThreads);
}

template <class Kernel>
__device__ __forceinline__ void cudaThread(
  const Tallying<Kernel>& tallying, Index /*tables*/, Index thread)
{
  const auto tallyInto = [&](const Tally& tally)
  {
    for (Index index = thread; index < tallying.count; index += Index{ gridDim.x } * tallyThreads)
    {
      tallying.kernel(index, tally);
    }
  };
  const Tally whole{ tallying.firstTable };
  if (tallying.entries > mostSharedEntries)
  {
    tallyInto(whole);
    return;
  }

  __shared__ Tally::Entry entries[mostSharedEntries];
  for (int entry = threadIdx.x; entry < tallying.entries; entry += tallyThreads)
  {
    entries[entry] = 0;
  }
  __syncthreads();
  tallyInto({ entries });
  __syncthreads();
  for (int entry = threadIdx.x; entry < tallying.entries; entry += tallyThreads)
  {
    if (entries[entry] != 0)
    {
      Kernel::rule == Tally::Rule::Add ? whole.add(entry, entries[entry])
                                       : whole.raise(entry, entries[entry]);
    }
  }
}

} // namespace halvix
