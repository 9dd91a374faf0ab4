#pragma once

#include "halvix/Runtime/Partition.h"

namespace halvix
{

// A kernel is a trivially copyable struct with `HALVIX_PORTABLE void operator()(Index) const`.
// An algorithm instantiates these for its kernels in one .cxx file (with Host/Launch.h) and one
// .cu file (with Cuda/Launch.cuh), where it may also give a kernel a loop tuned for the hardware.
// Its driver then needs no CUDA compiler.

template <class Kernel>
void launchOnHost(Partition& partition, Index count, const Kernel& kernel, double progress);

template <class Kernel>
void launchOnCuda(Partition& partition, Index count, const Kernel& kernel);

template <class T>
void exclusiveSumOnHost(T* values, Index count);

template <class T>
void exclusiveSumOnCuda(Partition& partition, T* values, Index count);

constexpr bool builtWithCuda = HALVIX_WITH_CUDA;

/// Runs `kernel` for each index in [0, count). `progress` is the fraction of the run it is worth.
template <class Kernel>
void launch(Partition& partition, Index count, const Kernel& kernel, double progress = 0)
{
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0)
  {
    return;
  }
  if (partition.onHost())
  {
    launchOnHost(partition, count, kernel, progress);
  }
  else if constexpr (builtWithCuda)
  {
    partition.run().progress->advance(progress);
    launchOnCuda(partition, count, kernel);
  }
}

/// Replaces each value by the sum of those before it.
template <class T>
void exclusiveSum(Partition& partition, const Buffer<T>& values)
{
  if (partition.onHost())
  {
    exclusiveSumOnHost(partition.address(values), values.size());
  }
  else if constexpr (builtWithCuda)
  {
    exclusiveSumOnCuda(partition, partition.address(values), values.size());
  }
}

} // namespace halvix
