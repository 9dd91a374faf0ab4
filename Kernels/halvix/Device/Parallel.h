// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <functional>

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

/// A grain for loops that do a few instructions an element.
constexpr Index lightGrain = 64 * KiB;

} // namespace halvix
