// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <functional>
#include <map>
#include <typeindex>
#include <vector>

namespace halvix
{

// A kernel is a trivially copyable struct with `HALVIX_PORTABLE void operator()(Index) const`.
// An algorithm instantiates the functions declared below for its kernels in one .cxx file (with
// Host/Launch.h) and one .cu file (with Cuda/Launch.cuh), where it may also give a kernel a loop
// tuned for the hardware. Its driver then needs no CUDA compiler.
//
// Only a template may launch a kernel from a header. A plain inline function would instantiate the
// kernel in every .cu file that includes it, without its tuned loop, and CUDA 12 runs any of those.

/// A kernel to run for each index in [0, count).
template <class Kernel>
struct Task
{
  static_assert(std::is_trivially_copyable_v<Kernel>);
  Kernel kernel;
  Index count;
};

template <class Kernel>
void launchOnHost(Partition& partition, const std::vector<Task<Kernel>>& tasks, double progress);

template <class Kernel>
void launchOnCuda(Partition& partition, const std::vector<Task<Kernel>>& tasks);

template <class Kernel>
void launchOnCuda(Partition& partition, const Task<Kernel>& task);

template <class T>
void exclusiveSumOnHost(T* values, Index count);

template <class T>
void exclusiveSumOnCuda(Partition& partition, T* values, Index count);

constexpr bool builtWithCuda = HALVIX_WITH_CUDA;

/// Runs a kernel for each index in [0, count).
template <class Kernel>
void launch(Partition& partition, Index count, const Kernel& kernel)
{
  if (count == 0)
  {
    return;
  }
  if (partition.onHost())
  {
    launchOnHost<Kernel>(partition, { { kernel, count } }, 0);
  }
  else if constexpr (builtWithCuda)
  {
    launchOnCuda(partition, Task<Kernel>{ kernel, count });
  }
}

/// Kernels that do not depend on each other. All those of one type share a launch, so that many
/// small problems cost a GPU no more calls than one large one.
class Batch
{
public:
  template <class Kernel>
  void add(Index count, const Kernel& kernel)
  {
    if (count > 0)
    {
      Launch& ofType = launches_.try_emplace(typeid(Kernel), Launcher<Kernel>{}).first->second;
      ofType.target<Launcher<Kernel>>()->tasks.push_back({ kernel, count });
    }
  }

  /// `progress` is the batch's fraction of the whole run, for progress reports.
  void launch(Partition& partition, double progress = 0) const
  {
    for (const auto& [type, launch] : launches_)
    {
      launch(partition, progress / static_cast<double>(launches_.size()));
    }
  }

private:
  using Launch = std::function<void(Partition&, double)>;

  template <class Kernel>
  struct Launcher
  {
    std::vector<Task<Kernel>> tasks;

    void operator()(Partition& partition, double progress) const
    {
      if (partition.onHost())
      {
        launchOnHost(partition, tasks, progress);
      }
      else if constexpr (builtWithCuda)
      {
        partition.run().progress->advance(progress);
        launchOnCuda(partition, tasks);
      }
    }
  };

  std::map<std::type_index, Launch> launches_;
};

/// Replaces each value by the sum of those before it.
template <class T>
void exclusiveSum(Partition& partition, const Buffer<T>& values)
{
  if (partition.onHost() || !values)
  {
    exclusiveSumOnHost(partition.address(values), values.size());
  }
  else if constexpr (builtWithCuda)
  {
    exclusiveSumOnCuda(partition, partition.address(values), values.size());
  }
}

// A reduction is a kernel with `HALVIX_PORTABLE void operator()(Index, Value&) const`, which adds
// one index to a Value. A Value starts as Value{}, and has `merge(const Value&)`. The order of
// merging depends on the count alone, so the same call gives the same bits.

constexpr Index mostReducingBlocks = 2048;

template <class Kernel>
typename Kernel::Value reduceOnHost(Partition& partition, const Task<Kernel>& task);

/// Writes the total to values[0], and uses the next mostReducingBlocks values as scratch.
/// `*finishedBlocks` must be zero, and is zero again afterwards.
template <class Kernel>
void reduceOnCuda(Partition& partition, const Task<Kernel>& task, typename Kernel::Value* values,
  unsigned* finishedBlocks);

} // namespace halvix
