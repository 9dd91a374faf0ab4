#include "halvix/Runtime/Progress.h"

#include "halvix/Runtime/Cuda/Backend.h"
#include "halvix/Runtime/Errors.h"

#include <algorithm>
#include <future>

namespace halvix
{
namespace
{

// The fraction is kept in fixed point, which threads can add to without a lock.
constexpr double wholeRun = 1e12;
constexpr std::chrono::milliseconds callbackInterval{ 20 };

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
  std::future<void> running = std::async(std::launch::async, work);
  try
  {
    while (running.wait_for(callbackInterval) != std::future_status::ready)
    {
      report();
    }
  }
  catch (...)
  {
    stop();
    throw;
  }
  running.get();
  report();
  advance();
}

void Progress::advance(double fraction)
{
  if (stopped_.load(std::memory_order_relaxed))
  {
    throw Aborted();
  }
  if (fraction > 0)
  {
    done_.fetch_add(static_cast<std::int64_t>(fraction * wholeRun), std::memory_order_relaxed);
  }
}

Phase::Phase(Progress& progress, const char* name)
  : phases_(progress.phases_)
  , index_(phases_.size())
{
  progress.advance();
  phases_.push_back({ name, 0 });
  cuda::pushRange(name);
}

Phase::~Phase()
{
  cuda::popRange();
  phases_[index_].seconds = stopwatch_.seconds();
}

} // namespace halvix
