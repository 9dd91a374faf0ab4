// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Parallel.h"

#include "halvix/Core/FaultInjection.h"
#include "halvix/Device/Host/NodeShare.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace halvix
{
namespace
{

// Runs start on short-lived threads. One arena for all of them keeps TBB's workers in place.
// None is ever destroyed, since filters may outlive static destructors.
tbb::task_arena* arenaOf(int threads)
{
  static std::mutex mutex;
  static auto* const arenas = new std::map<int, tbb::task_arena>();
  const std::lock_guard lock(mutex);
  const int granted = std::min(threads, tbb::info::default_concurrency());
  return &arenas->try_emplace(granted, granted).first->second;
}

std::atomic<tbb::task_arena*>& arena()
{
  static std::atomic<tbb::task_arena*> current{ arenaOf(threadsWhenAlone()) };
  return current;
}

} // namespace

int hostThreads()
{
  return arena().load()->max_concurrency();
}

void limitHostThreads(int threads)
{
  arena() = arenaOf(threads);
}

void onHostThreads(const std::function<void()>& work)
{
  arena().load()->execute(work);
}

void parallelFor(Index count, Index grain, const std::function<void(Index, Index)>& body)
{
  faults.countHostOperation();
  if (count <= grain)
  {
    if (count > 0)
    {
      body(0, count);
    }
    return;
  }
  const auto visit = [&](const tbb::blocked_range<Index>& ranges)
  {
    for (Index range = ranges.begin(); range != ranges.end(); ++range)
    {
      body(range * grain, std::min(count, (range + 1) * grain));
    }
  };
  arena().load()->execute(
    [&]
    {
      // Without an isolated context, an exception in a sibling loop would silently cancel this one,
      // and the caller would go on with half-written data.
      tbb::task_group_context context(tbb::task_group_context::isolated);
      tbb::parallel_for(tbb::blocked_range<Index>(0, divideUp(count, grain)), visit, context);
    });
}

} // namespace halvix
