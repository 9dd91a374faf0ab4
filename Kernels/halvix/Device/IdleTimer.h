// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <functional>

namespace halvix
{

/// Makes one call after a delay, unless it is cancelled first. All timers share one background
/// thread, which lives only while a call is pending. No call is made once the process has begun to
/// exit, or in the child of a fork.
class IdleTimer
{
public:
  IdleTimer() = default;
  ~IdleTimer() { cancel(); }
  IdleTimer(const IdleTimer&) = delete;
  IdleTimer& operator=(const IdleTimer&) = delete;

  /// `call` must neither throw nor use a timer. If no thread can be started, it is never called.
  void start(double seconds, std::function<void()> call);

  /// Drops the pending call, or waits for it if it has begun.
  void cancel();

private:
  bool isStarted_ = false;
};

} // namespace halvix
