// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Core/Progress.h"

#include "halvix/Core/Errors.h"
#include "halvix/Core/FaultInjection.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace halvix
{
namespace
{

// The fraction is kept in fixed point, which threads can add to without a lock.
constexpr double wholeRun = 1e12;
constexpr std::chrono::milliseconds callbackInterval{ 20 };

/// Calls to the supervising thread come in bursts, and waking a thread can take longer than a call.
template <class Condition>
void spinBriefly(const Condition& isMet)
{
  constexpr double longestSpin = 0.002;
  const Stopwatch stopwatch;
  while (!isMet() && stopwatch.seconds() < longestSpin)
  {
    std::this_thread::yield();
  }
}

} // namespace

void Progress::supervise(
  const std::function<bool(double)>& callback, const std::function<void()>& work)
{
  const auto report = [&]
  {
    if (callback && !stopped_ && !callback(std::min(1.0, static_cast<double>(done_) / wholeRun)))
    {
      stop();
    }
  };
  report();
  advance();
  ended_ = false;
  std::packaged_task<void()> task(work);
  std::future<void> outcome = task.get_future();
  const std::future<void> running = std::async(std::launch::async,
    [&]
    {
      task();
      const std::lock_guard lock(mutex_);
      ended_ = true;
      wakeUp_.notify_one();
    });
  try
  {
    serveUntilEnded(report);
  }
  catch (...)
  {
    stop();
    serveUntilEnded([] {});
    try
    {
      // The work's own error comes first, since it may be one that all ranks have agreed on.
      outcome.get();
    }
    catch (const Aborted&)
    {
      // The stop above has caused it.
    }
    throw;
  }
  outcome.get();
  report();
  advance();
}

void Progress::serveUntilEnded(const std::function<void()>& report)
{
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point due = Clock::now() + callbackInterval;;)
  {
    std::unique_lock lock(mutex_);
    wakeUp_.wait_until(lock, due, [&] { return ended_ || hasCall_; });
    if (ended_)
    {
      return;
    }
    std::packaged_task<void()> call = std::move(call_);
    hasCall_ = false;
    lock.unlock();
    if (call.valid())
    {
      call();
      spinBriefly([&] { return hasCall_.load(); });
    }
    if (Clock::now() >= due)
    {
      report();
      due = Clock::now() + callbackInterval;
    }
  }
}

void Progress::onCallerThread(const std::function<void()>& call)
{
  advance();
  if (ended_)
  {
    call();
    return;
  }
  std::future<void> outcome;
  {
    const std::lock_guard lock(mutex_);
    call_ = std::packaged_task<void()>(call);
    outcome = call_.get_future();
    hasCall_ = true;
  }
  wakeUp_.notify_one();
  spinBriefly(
    [&] { return outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  outcome.get();
}

void Progress::advance(double fraction)
{
  if (faults.abortChecks.fails())
  {
    stop();
  }
  if (stopped_.load(std::memory_order_relaxed))
  {
    throw Aborted();
  }
  if (fraction > 0)
  {
    done_.fetch_add(static_cast<std::int64_t>(fraction * wholeRun), std::memory_order_relaxed);
  }
}

} // namespace halvix
