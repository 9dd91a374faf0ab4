// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Cuda/CudaPartition.h"
#include "halvix/Primitives/Launch.h"

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

namespace halvix
{

constexpr int threadsPerBlock = 256;
constexpr int threadsPerWarp = 32;
constexpr unsigned wholeWarp = 0xFFFFFFFFU;

/// Overload cudaThreads and cudaThread in a kernel's namespace to tune the kernel. Whole blocks are
/// launched, so `thread` can exceed the number that cudaThreads asks for.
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

/// Specialise this to change the block size of a kernel that is never part of a Batch.
template <class Kernel>
constexpr int cudaBlockThreads = threadsPerBlock;

/// Overload this to give up to 48 KiB of dynamic shared memory to a kernel that is never batched.
template <class Kernel>
Index cudaSharedBytes(const Kernel& /*kernel*/)
{
  return 0;
}

template <class Kernel>
__global__ void __launch_bounds__(cudaBlockThreads<Kernel>)
  runTask(const __grid_constant__ Task<Kernel> task)
{
  cudaThread(task.kernel, task.count, Index{ blockIdx.x } * cudaBlockThreads<Kernel> + threadIdx.x);
}

/// Runs several tasks in one launch. Task t has the blocks from firstBlocks[t] on.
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
void launchOnCuda(Partition& partition, const Task<Kernel>& task)
{
  constexpr int threads = cudaBlockThreads<Kernel>;
  static_cast<cuda::CudaPartition&>(partition).launch(runTask<Kernel>,
    divideUp(cudaThreads(task.kernel, task.count), threads), threads, cudaSharedBytes(task.kernel),
    task);
}

template <class Kernel>
void launchOnCuda(Partition& partition, const std::vector<Task<Kernel>>& tasks)
{
  if (tasks.size() == 1)
  {
    launchOnCuda(partition, tasks.front());
    return;
  }
  std::vector<unsigned> firstBlocks;
  unsigned blocks = 0;
  for (const Task<Kernel>& task : tasks)
  {
    firstBlocks.push_back(blocks);
    blocks += divideUp(cudaThreads(task.kernel, task.count), threadsPerBlock);
  }
  const auto count = static_cast<unsigned>(tasks.size());
  const std::vector<Mirror> table =
    partition.mirror({ ArrayView::of(reinterpret_cast<const std::uint8_t*>(tasks.data()),
                         count * bytesOf<Task<Kernel>>),
      ArrayView::of(firstBlocks.data(), count) });
  static_cast<cuda::CudaPartition&>(partition).launch(runTasks<Kernel>, blocks, threadsPerBlock, 0,
    partition.address<Task<Kernel>>(table[0]), partition.address<unsigned>(table[1]), count);
}

/// Each block stores its partial result, and the last block to finish merges them all.
template <class Kernel, class Value = typename Kernel::Value>
__global__ void __launch_bounds__(threadsPerBlock)
  runReduction(const __grid_constant__ Task<Kernel> task, Value* values, unsigned* finishedBlocks)
{
  using BlockReduce = halvix_cccl::cub::BlockReduce<Value, threadsPerBlock>;
  __shared__ typename BlockReduce::TempStorage scratch;
  __shared__ bool arrivedLast;
  const auto merged = [](Value left, const Value& right)
  {
    left.merge(right);
    return left;
  };

  Value partial{};
  for (Index index = Index{ blockIdx.x } * threadsPerBlock + threadIdx.x; index < task.count;
       index += Index{ gridDim.x } * threadsPerBlock)
  {
    task.kernel(index, partial);
  }
  partial = BlockReduce(scratch).Reduce(partial, merged);
  if (threadIdx.x == 0)
  {
    values[1 + blockIdx.x] = partial;
    __threadfence();
    // The counter wraps round to zero, ready for the next launch.
    arrivedLast = atomicInc(finishedBlocks, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (arrivedLast)
  {
    __threadfence();
    Value total{};
    for (unsigned block = threadIdx.x; block < gridDim.x; block += threadsPerBlock)
    {
      total.merge(values[1 + block]);
    }
    total = BlockReduce(scratch).Reduce(total, merged);
    if (threadIdx.x == 0)
    {
      values[0] = total;
    }
  }
}

template <class Kernel>
void reduceOnCuda(Partition& partition, const Task<Kernel>& task, typename Kernel::Value* values,
  unsigned* finishedBlocks)
{
  static_cast<cuda::CudaPartition&>(partition).launch(runReduction<Kernel>,
    std::clamp<Index>(divideUp(task.count, threadsPerBlock), 1, mostReducingBlocks),
    threadsPerBlock, 0, task, values, finishedBlocks);
}

/// Calls one of CUB's algorithms twice: for the size of its scratch memory, and for the work.
template <class Call>
void callCub(Partition& partition, const char* doing, const Call& call)
{
  std::size_t bytes = 0;
  const auto callWith = [&](void* scratch)
  {
    static_cast<cuda::CudaPartition&>(partition).enqueue(
      Stream::Compute, doing, [&](cudaStream_t stream) { return call(scratch, bytes, stream); });
  };
  callWith(nullptr);
  callWith(partition.address(partition.allocate<std::byte>(bytes)));
}

template <class T>
void exclusiveSumOnCuda(Partition& partition, T* values, Index count)
{
  callCub(partition, "scanning",
    [&](void* scratch, std::size_t& bytes, cudaStream_t stream)
    {
      return halvix_cccl::cub::DeviceScan::ExclusiveScan(
        scratch, bytes, values, values, ::cuda::std::plus<T>{}, T{}, count, stream);
    });
}

} // namespace halvix

// Use these inside namespace halvix. HALVIX_LONE_KERNEL instantiates a kernel for launch() only,
// and HALVIX_KERNEL instantiates it for a Batch.
#define HALVIX_KERNEL(...)                                                                         \
  template void launchOnCuda(Partition&, const std::vector<Task<__VA_ARGS__>>&);
#define HALVIX_LONE_KERNEL(...) template void launchOnCuda(Partition&, const Task<__VA_ARGS__>&);
#define HALVIX_REDUCTION(...)                                                                      \
  template void reduceOnCuda(Partition&, const Task<__VA_ARGS__>&, __VA_ARGS__::Value*, unsigned*);
#define HALVIX_EXCLUSIVE_SUM(...) template void exclusiveSumOnCuda(Partition&, __VA_ARGS__*, Index);
