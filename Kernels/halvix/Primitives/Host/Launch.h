// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Launch.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace halvix
{

/// Overload this in a kernel's namespace to tune its loop.
template <class Kernel>
void hostLoop(const Kernel& kernel, Index begin, Index end)
{
  for (Index index = begin; index < end; ++index)
  {
    kernel(index);
  }
}

/// Overload this in a reduction kernel's namespace to tune its loop.
template <class Kernel>
void hostLoop(const Kernel& kernel, Index begin, Index end, typename Kernel::Value& value)
{
  for (Index index = begin; index < end; ++index)
  {
    kernel(index, value);
  }
}

/// The number of indices that a thread takes at a time. Overload this for a kernel whose indices
/// each take much longer than a few dozen nanoseconds.
template <class Kernel>
constexpr Index hostGrain(const Kernel& /*kernel*/)
{
  return 2048;
}

template <class Kernel>
void launchOnHost(Partition& partition, const std::vector<Task<Kernel>>& tasks, double progress)
{
  const RunState& run = partition.run();
  const Index grain = hostGrain(tasks.front().kernel);
  std::vector<Index> firstRanges{ 0 };
  for (const Task<Kernel>& task : tasks)
  {
    firstRanges.push_back(firstRanges.back() + divideUp(task.count, grain));
  }
  parallelFor(firstRanges.back(), 1,
    [&](Index range, Index /*end*/)
    {
      run.progress->advance(progress / static_cast<double>(firstRanges.back()));
      const auto first = std::upper_bound(firstRanges.begin(), firstRanges.end(), range) - 1;
      const Task<Kernel>& task = tasks[first - firstRanges.begin()];
      const Index begin = (range - *first) * grain;
      runWith(run.isa,
        [&]
        {
          // The kernel's stores cannot alias a local copy, so its members stay in registers.
          const Kernel local = task.kernel;
          hostLoop(local, begin, std::min(begin + grain, task.count));
        });
    });
}

template <class Kernel>
typename Kernel::Value reduceOnHost(Partition& partition, const Task<Kernel>& task)
{
  using Value = typename Kernel::Value;
  const RunState& run = partition.run();
  const Index grain = hostGrain(task.kernel);
  std::vector<Value> partials(divideUp(task.count, grain));
  parallelFor(task.count, grain,
    [&](Index begin, Index end)
    {
      run.progress->advance();
      runWith(run.isa,
        [&]
        {
          const Kernel local = task.kernel;
          Value partial{};
          hostLoop(local, begin, end, partial);
          partials[begin / grain] = partial;
        });
    });
  Value total{};
  for (const Value& partial : partials)
  {
    total.merge(partial);
  }
  return total;
}

template <class T>
void exclusiveSumOnHost(T* values, Index count)
{
  constexpr Index grain = 16 * KiB;
  std::vector<T> sums(divideUp(count, grain));
  parallelFor(count, grain,
    [&](Index begin, Index end)
    { sums[begin / grain] = std::accumulate(values + begin, values + end, T{}); });
  T total{};
  for (T& sum : sums)
  {
    sum = std::exchange(total, total + sum);
  }
  parallelFor(count, grain,
    [&](Index begin, Index end)
    {
      T running = sums[begin / grain];
      for (Index index = begin; index < end; ++index)
      {
        values[index] = std::exchange(running, running + values[index]);
      }
    });
}

} // namespace halvix

// Use these inside namespace halvix.
#define HALVIX_KERNEL(...)                                                                         \
  template void launchOnHost(Partition&, const std::vector<Task<__VA_ARGS__>>&, double);
#define HALVIX_LONE_KERNEL HALVIX_KERNEL
#define HALVIX_REDUCTION(...)                                                                      \
  template __VA_ARGS__::Value reduceOnHost(Partition&, const Task<__VA_ARGS__>&);
#define HALVIX_EXCLUSIVE_SUM(...) template void exclusiveSumOnHost(__VA_ARGS__*, Index);
