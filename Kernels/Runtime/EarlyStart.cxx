#include "halvix/Runtime/EarlyStart.h"

#include "halvix/Runtime/Cuda/Backend.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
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

void waitUntilOver()
{
  while (stage == Stage::Running)
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

} // namespace

void begin(std::function<void()> start)
{
  if (Stage expected = Stage::NotBegun; !stage.compare_exchange_strong(expected, Stage::Running))
  {
    return;
  }
  // Neither a fork nor the process's end may cut into CUDA's start. A thread's own objects are
  // destroyed before any exit handler runs, and so before CUDA's.
  pthread_atfork(waitUntilOver, nullptr, nullptr);
  thread_local const std::shared_ptr<void> atThreadExit(
    nullptr, [](void* /*unused*/) { waitUntilOver(); });
  try
  {
    std::thread(
      [](std::packaged_task<void()> task)
      {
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

bool isOver()
{
  const Stage now = stage;
  return now == Stage::Over || (now == Stage::NotBegun && cuda::isStarted());
}

} // namespace halvix::early_start
