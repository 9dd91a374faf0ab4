// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/EarlyStart.h"

#include "halvix/Core/Progress.h"
#include "halvix/Device/AutoPolicy.h"
#include "halvix/Device/Cuda/Backend.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>

namespace halvix::early_start
{
namespace
{

enum class Stage
{
  NotBegun,
  Running,
  Over
};

std::atomic<Stage> stage{ Stage::NotBegun };

double secondsSinceBegun()
{
  static const Stopwatch stopwatch;
  return stopwatch.seconds();
}

/// The driver may fork to load its kernel module, so the starting thread must not wait for itself.
thread_local bool isStarter = false;

void waitUntilOver()
{
  constexpr double timeoutSeconds = 30;
  while (!isStarter && stage == Stage::Running && secondsSinceBegun() < timeoutSeconds)
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

} // namespace

bool isAllowedOnThisThread()
{
  return syscall(SYS_gettid) == getpid();
}

void begin(std::function<void()> start)
{
  if (Stage expected = Stage::NotBegun; !stage.compare_exchange_strong(expected, Stage::Running))
  {
    return;
  }
  secondsSinceBegun();
  // Neither a fork nor an exit may interrupt CUDA's start. This thread's thread_local objects are
  // destroyed before any exit handler runs, including CUDA's.
  pthread_atfork(waitUntilOver, nullptr, nullptr);
  thread_local const std::shared_ptr<void> atThreadExit(
    nullptr, [](void* /*unused*/) { waitUntilOver(); });
  try
  {
    std::thread(
      [](std::packaged_task<void()> task)
      {
        isStarter = true;
        task();
        stage = Stage::Over;
      },
      std::packaged_task<void()>(std::move(start)))
      .detach();
  }
  catch (const std::exception&)
  {
    stage = Stage::Over;
  }
}

double secondsLeft()
{
  const Stage now = stage;
  if (now == Stage::Running)
  {
    // A start that is overdue is expected to need as long again as it is overdue.
    return std::max(std::abs(secondsToStartAGpu - secondsSinceBegun()), 0.01);
  }
  return now == Stage::Over || cuda::isStarted() ? 0 : secondsToStartAGpu;
}

} // namespace halvix::early_start
