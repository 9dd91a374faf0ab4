// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/IdleTimer.h"

#include "halvix/Core/Progress.h"

#include <pthread.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

namespace halvix
{
namespace
{

struct PendingCalls
{
  struct Call
  {
    Stopwatch stopwatch;
    double seconds;
    std::function<void()> make;
  };

  /// Held during each call, so that neither an exit nor a fork interrupts the call.
  std::mutex mutex;
  std::map<const IdleTimer*, Call> calls;
  bool hasThread = false;
  bool isExiting = false;
};

/// Never destroyed, since filters may outlive static destructors.
PendingCalls& pendingCalls()
{
  static auto* const pending = new PendingCalls();
  return *pending;
}

/// Exit handlers run last in, first out, so one that is added after a run precedes CUDA's own.
void guardExitAndFork()
{
  std::atexit(
    []
    {
      const std::lock_guard lock(pendingCalls().mutex);
      pendingCalls().isExiting = true;
    });
  pthread_atfork([] { pendingCalls().mutex.lock(); }, [] { pendingCalls().mutex.unlock(); },
    []
    {
      pendingCalls().calls.clear();
      pendingCalls().hasThread = false;
      pendingCalls().mutex.unlock();
    });
}

void makeCallsWhenDue()
{
  PendingCalls& pending = pendingCalls();
  for (bool isNeeded = true; isNeeded;)
  {
    // Poll, since a fork would leave a condition variable with a waiter that does not exist.
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    const std::lock_guard lock(pending.mutex);
    for (auto next = pending.calls.begin(); !pending.isExiting && next != pending.calls.end();)
    {
      if (const auto timer = next++; timer->second.stopwatch.seconds() >= timer->second.seconds)
      {
        pending.calls.extract(timer).mapped().make();
      }
    }
    isNeeded = pending.hasThread = !pending.calls.empty() && !pending.isExiting;
  }
}

} // namespace

void IdleTimer::start(double seconds, std::function<void()> call)
{
  static std::once_flag guarded;
  std::call_once(guarded, guardExitAndFork);
  PendingCalls& pending = pendingCalls();
  const std::lock_guard lock(pending.mutex);
  try
  {
    pending.calls[this] = { {}, seconds, std::move(call) };
    if (!pending.hasThread)
    {
      std::thread(makeCallsWhenDue).detach();
      pending.hasThread = true;
    }
  }
  catch (const std::exception&)
  {
    pending.calls.erase(this);
  }
  isStarted_ = true;
}

void IdleTimer::cancel()
{
  if (std::exchange(isStarted_, false))
  {
    const std::lock_guard lock(pendingCalls().mutex);
    pendingCalls().calls.erase(this);
  }
}

} // namespace halvix
