// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Progress.h"

namespace halvix::filters
{

/// Runs `step` on the host while reporting to `callback`. The step calls Progress::advance so that
/// it can be aborted. A small step runs unsupervised, since starting a thread would take longer.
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
