#pragma once

#include "halvix/Runtime/Cuda/CudaPartition.h"
#include "halvix/Runtime/Launch.h"

#include <cub/device/device_scan.cuh>

namespace halvix
{

constexpr int threadsPerBlock = 256;
constexpr int threadsPerWarp = 32;
constexpr unsigned wholeWarp = 0xFFFFFFFFU;

inline unsigned blocksFor(Index threads)
{
  return static_cast<unsigned>(divideUp(threads, threadsPerBlock));
}

__device__ __forceinline__ Index globalThread()
{
  return static_cast<Index>(blockIdx.x) * threadsPerBlock + threadIdx.x;
}

template <class Kernel>
__global__ void __launch_bounds__(threadsPerBlock)
  threadPerIndex(const __grid_constant__ Kernel kernel, Index count)
{
  if (globalThread() < count)
  {
    kernel(globalThread());
  }
}

/// Overload this in a kernel's namespace to tune its launch.
template <class Kernel>
void cudaLoop(const Kernel& kernel, Index count, cudaStream_t stream)
{
  threadPerIndex<<<blocksFor(count), threadsPerBlock, 0, stream>>>(kernel, count);
}

template <class Kernel>
void launchOnCuda(Partition& partition, Index count, const Kernel& kernel)
{
  static_cast<cuda::CudaPartition&>(partition).enqueue(Lane::Compute, "launching a kernel",
    [&](cudaStream_t stream)
    {
      cudaLoop(kernel, count, stream);
      return cudaGetLastError();
    });
}

struct Plus
{
  template <class T>
  HALVIX_PORTABLE T operator()(const T& left, const T& right) const
  {
    return left + right;
  }
};

template <class T>
void exclusiveSumOnCuda(Partition& partition, T* values, Index count)
{
  std::size_t scratchBytes = 0;
  const auto scan = [&](void* scratch)
  {
    static_cast<cuda::CudaPartition&>(partition).enqueue(Lane::Compute, "scanning",
      [&](cudaStream_t stream)
      {
        return halvix_cccl::cub::DeviceScan::ExclusiveScan(
          scratch, scratchBytes, values, values, Plus{}, T{}, count, stream);
      });
  };
  scan(nullptr);
  const Buffer<std::byte> scratch = partition.allocate<std::byte>(scratchBytes);
  scan(partition.address(scratch));
}

} // namespace halvix

// Use these inside namespace halvix.
#define HALVIX_KERNEL(...) template void launchOnCuda(Partition&, Index, const __VA_ARGS__&);
#define HALVIX_EXCLUSIVE_SUM(...) template void exclusiveSumOnCuda(Partition&, __VA_ARGS__*, Index);
