// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Execution.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace halvix
{

class Stopwatch
{
public:
  [[nodiscard]] double seconds() const
  {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What the threads of one run share: how far it is, and whether it should stop.
class HALVIX_EXPORT Progress
{
public:
  /// Runs `work` on a thread of its own, and calls `callback` on this one until it ends.
  /// So callbacks never run under a lock, and the caller's CUDA state is never touched.
  void supervise(const std::function<bool(double)>& callback, const std::function<void()>& work);

  /// Called by the work. Runs `call` on the supervising thread, waits for it, and rethrows its
  /// exception. Outside supervise(), it runs `call` directly.
  void onCallerThread(const std::function<void()>& call);

  /// Adds to the fraction done, from any thread. Throws Aborted once the run should stop.
  void advance(double fraction = 0);

  void stop() { stopped_ = true; }

  [[nodiscard]] std::vector<PhaseTime>& phases() { return phases_; }

private:
  void serveUntilEnded(const std::function<void()>& report);

  /// With these the worker passes a call to the supervising thread, or signals its own end.
  std::mutex mutex_;
  std::condition_variable wakeUp_;
  std::packaged_task<void()> call_;
  std::atomic<bool> hasCall_{ false };
  bool ended_ = true;

  std::atomic<std::int64_t> done_{ 0 };
  std::atomic<bool> stopped_{ false };
  std::vector<PhaseTime> phases_;
};

} // namespace halvix
