// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"

#include "halvix/Device/EarlyStart.h"
#include "halvix/Runtime/Executor.h"

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace halvix::test
{
namespace
{

/// Work that Auto does on the CPU while CUDA starts. It is for a fresh process.
Backend backendOfMiddlingWork(Executor& executor)
{
  const auto nap = [](Team& team)
  { std::this_thread::sleep_for(std::chrono::milliseconds(team.onHost() ? 20 : 0)); };
  return executor.run({}, { { 0.1, 0.001, 0 }, 1 }, nap).backend;
}

void leaveWhileCudaStarts(bool forks)
{
  Executor executor;
  int status = backendOfMiddlingWork(executor) == Backend::Cpu ? 0 : 1;
  if (forks && status == 0)
  {
    const pid_t child = fork();
    if (child == 0)
    {
      _exit(early_start::secondsLeft() == 0 ? 0 : 1);
    }
    waitpid(child, &status, 0);
  }
  std::exit(status == 0 ? 0 : 1);
}

void forkFromTheStart()
{
  const Stopwatch stopwatch;
  early_start::begin(
    []
    {
      if (fork() == 0)
      {
        _exit(0);
      }
    });
  while (early_start::secondsLeft() > 0 && stopwatch.seconds() < 5)
  {
    std::this_thread::yield();
  }
  _exit(stopwatch.seconds() < 5 ? 0 : 1);
}

void goOnUntilTheGpuIsUsed()
{
  Executor executor;
  int onCpu = 0;
  while (onCpu < 1000 && backendOfMiddlingWork(executor) == Backend::Cpu)
  {
    ++onCpu;
  }
  std::exit(onCpu > 0 && onCpu < 1000 ? 0 : 1);
}

void updateOnAnotherThread()
{
  const double wholeStart = early_start::secondsLeft();
  Executor executor;
  std::thread([&] { backendOfMiddlingWork(executor); }).join();
  std::exit(early_start::secondsLeft() == wholeStart ? 0 : 1);
}

TEST(EarlyStart, IsLeftOutWhereTheEndOfTheProcessWouldNotWaitForIt)
{
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(updateOnAnotherThread(), testing::ExitedWithCode(0), "");
}

TEST(EarlyStart, NeitherTheEndOfTheProcessNorAForkCutsIntoIt)
{
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(leaveWhileCudaStarts(false), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(leaveWhileCudaStarts(true), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(forkFromTheStart(), testing::ExitedWithCode(0), "");
}

TEST(EarlyStart, LetsLaterRunsMoveToTheGpu)
{
  // Looking for a GPU would start CUDA.
  if (!isSet("HALVIX_REQUIRE_GPU"))
  {
    GTEST_SKIP() << "Set HALVIX_REQUIRE_GPU=1.";
  }
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(goOnUntilTheGpuIsUsed(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace halvix::test
