#pragma once

#include "halvix/Runtime/Cuda/CudaPartition.h"
#include "halvix/Runtime/Launch.h"

#include <cub/device/device_scan.cuh>

namespace halvix
{

constexpr int threadsPerBlock = 256;
constexpr int threadsPerWarp = 32;
constexpr unsigned wholeWarp = 0xFFFFFFFFU;

/// Overload these two in a kernel's namespace to tune it. Blocks are always whole, so `thread` can
/// go past what cudaThreads asks for.
template <class Kernel>
Index cudaThreads(const Kernel& /*kernel*/, Index count)
{
  return count;
}

template <class Kernel>
__device__ __forceinline__ void cudaThread(const Kernel& kernel, Index count, Index thread)
{
  if (thread < count)
  {
    kernel(thread);
  }
}

template <class Kernel>
__global__ void __launch_bounds__(threadsPerBlock)
  runTask(const __grid_constant__ Task<Kernel> task)
{
  cudaThread(task.kernel, task.count, Index{ blockIdx.x } * threadsPerBlock + threadIdx.x);
}

/// Task t has the blocks from firstBlocks[t] on.
template <class Kernel>
__global__ void __launch_bounds__(threadsPerBlock) runTasks(
  const Task<Kernel>* __restrict__ tasks, const unsigned* __restrict__ firstBlocks, unsigned count)
{
  unsigned task = 0;
  for (unsigned step = 1U << (31 - __clz(count)); step > 0; step /= 2)
  {
    task += task + step < count && firstBlocks[task + step] <= blockIdx.x ? step : 0;
  }
  cudaThread(tasks[task].kernel, tasks[task].count,
    Index{ blockIdx.x - firstBlocks[task] } * threadsPerBlock + threadIdx.x);
}

template <class Kernel>
void launchOnCuda(Partition& partition, const std::vector<Task<Kernel>>& tasks)
{
  std::vector<unsigned> firstBlocks;
  unsigned blocks = 0;
  for (const Task<Kernel>& task : tasks)
  {
    firstBlocks.push_back(blocks);
    blocks += divideUp(cudaThreads(task.kernel, task.count), threadsPerBlock);
  }
  const auto count = static_cast<unsigned>(tasks.size());
  std::vector<Mirror> table;
  if (count > 1)
  {
    table = partition.mirror({ ArrayView::of(reinterpret_cast<const std::uint8_t*>(tasks.data()),
                                 count * bytesOf<Task<Kernel>>),
      ArrayView::of(firstBlocks.data(), count) });
  }
  static_cast<cuda::CudaPartition&>(partition).enqueue(Lane::Compute, "launching a kernel",
    [&](cudaStream_t stream)
    {
      if (count == 1)
      {
        runTask<<<blocks, threadsPerBlock, 0, stream>>>(tasks.front());
      }
      else
      {
        runTasks<<<blocks, threadsPerBlock, 0, stream>>>(
          partition.address<Task<Kernel>>(table[0]), partition.address<unsigned>(table[1]), count);
      }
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
  if (count == 0)
  {
    return;
  }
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
#define HALVIX_KERNEL(...)                                                                         \
  template void launchOnCuda(Partition&, const std::vector<Task<__VA_ARGS__>>&);
#define HALVIX_EXCLUSIVE_SUM(...) template void exclusiveSumOnCuda(Partition&, __VA_ARGS__*, Index);
