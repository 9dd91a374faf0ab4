// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Progress.h"

namespace halvix::filters
{

/// Runs a step on the host, which calls `advance` on its Progress so that it can be aborted.
/// One of few elements is over before a thread to watch it would have started.
inline void runWatched(const std::function<bool(double)>& callback, Index elements,
  const std::function<void(Progress&)>& step)
{
  constexpr Index fewElements = 500'000;
  Progress progress;
  if (elements <= fewElements)
  {
    step(progress);
    return;
  }
  progress.supervise(callback, [&] { step(progress); });
}

} // namespace halvix::filters
