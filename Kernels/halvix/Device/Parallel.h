// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <functional>
#include <vector>

namespace halvix
{

/// The threads that host loops run on.
HALVIX_EXPORT int hostThreads();

/// Loops that start from now on take no more threads than this.
void limitHostThreads(int threads);

/// Runs `work` so that the TBB algorithms that it calls use at most hostThreads() threads.
HALVIX_EXPORT void onHostThreads(const std::function<void()>& work);

/// Calls `body(begin, end)` in parallel on the host, for ranges of at most `grain` indices that
/// together cover [0, count).
HALVIX_EXPORT void parallelFor(
  Index count, Index grain, const std::function<void(Index, Index)>& body);

/// What `resultOf(begin, end)` returns for each of those ranges, in order. Merging these afterwards
/// is quicker than under a lock, on which the threads would go to sleep.
template <class ResultOf>
auto mapRanges(Index count, Index grain, const ResultOf& resultOf)
{
  std::vector<decltype(resultOf(count, count))> results(divideUp(count, grain));
  parallelFor(
    count, grain, [&](Index begin, Index end) { results[begin / grain] = resultOf(begin, end); });
  return results;
}

/// A grain for loops that do a few instructions an element.
constexpr Index lightGrain = 64 * KiB;

} // namespace halvix
