// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"

#include "halvix/Runtime/Executor.h"

#include <thread>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const Workload heavy{ { 100, 0.1, 0.1 }, 100 };

void idle(Team& /*team*/) {}

auto running(const Execution& execution)
{
  return [execution] { Executor().run(execution, heavy, idle); };
}

TEST(Executor, WrongSettingsAreNamed)
{
  Execution execution;
  execution.partitions = -2;
  EXPECT_THAT(running(execution), fails<BadInput>("Partitions is -2"));
  execution = {};
  execution.memoryLimit = -3 * MiB;
  EXPECT_THAT(running(execution), fails<BadInput>("MemoryLimit is -3"));
  execution = {};
  execution.devices = { 0, -1 };
  EXPECT_THAT(running(execution), fails<BadInput>("Devices holds -1"));
  const ScopedVariable backend("HALVIX_BACKEND", "OpenCL");
  EXPECT_THAT(running({}), fails<BadInput>("HALVIX_BACKEND is \"OpenCL\""));
}

TEST(Executor, TheVariableDecidesOnlyForAuto)
{
  {
    const ScopedVariable backend("HALVIX_BACKEND", "cpu");
    EXPECT_THAT(Executor().run({}, heavy, idle).summary, StartsWith("CPU ("));
  }
  const ScopedVariable backend("HALVIX_BACKEND", "CUDA");
  Execution execution;
  execution.backend = Backend::Cpu;
  EXPECT_THAT(Executor().run(execution, heavy, idle).summary, StartsWith("CPU ("));
}

TEST(Executor, WithoutAGpuAutoIsSilentAndCudaFails)
{
  if (!whyNoGpu())
  {
    GTEST_SKIP() << "This machine has a GPU.";
  }
  const Report report = Executor().run({}, heavy, idle);
  EXPECT_EQ(report.backend, Backend::Cpu);
  EXPECT_THAT(report.warnings, IsEmpty());
  const ScopedVariable backend("HALVIX_BACKEND", "CUDA");
  EXPECT_THAT(running({}), fails<NoDevice>("set Backend to Auto or CPU"));
}

using ExecutorRuns = OnEachBackend;

TEST_P(ExecutorRuns, AnAbortStopsALongRunWithinASecond)
{
  const Stopwatch stopwatch;
  Execution impatient = execution(3);
  double askedAt = 0;
  impatient.progress = [&](double fraction)
  {
    askedAt = stopwatch.seconds();
    return fraction < 0.01;
  };
  const auto toil = [](Team& team)
  {
    team.forEach(
      [&](Partition& /*partition*/)
      {
        for (int step = 0; step < 100'000; ++step)
        {
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
          team.progress().advance(1e-4);
        }
      });
  };
  EXPECT_THROW(Executor().run(impatient, heavy, toil), Aborted);
  EXPECT_LT(stopwatch.seconds() - askedAt, secondsAllowed());
}

TEST_P(ExecutorRuns, WhatIsKeptIsReusedOnlyAsItsOwnTypeAndWhileItSuits)
{
  Execution chosen = execution(1);
  chosen.inputVersion = 1;
  Executor executor;
  const auto reuses = [&](auto wanted)
  {
    using T = decltype(wanted);
    const auto driver = [&](Team& team)
    {
      EXPECT_EQ(*team.reuseOrBuild<T>([&](T old) { return old == wanted; },
                  [&] { return std::make_shared<T>(wanted); }),
        wanted);
    };
    return executor.run(chosen, {}, driver).reusedInput;
  };
  EXPECT_FALSE(reuses(1));
  EXPECT_TRUE(reuses(1));
  EXPECT_FALSE(reuses(2));
  EXPECT_FALSE(reuses(2U));
  EXPECT_TRUE(reuses(2U));
  ++chosen.inputVersion;
  EXPECT_FALSE(reuses(2U));
}

TEST(Executor, TheRunsOwnFailureOutranksThatOfItsObserver)
{
  // It may be the news of another rank's failure, which this rank must not answer again.
  Execution chosen;
  chosen.backend = Backend::Cpu;
  std::atomic<bool> hasBegun{ false };
  std::promise<void> hasThrown;
  chosen.progress = [&](double /*fraction*/)
  {
    if (hasBegun)
    {
      hasThrown.set_value();
      throw std::logic_error("of the observer");
    }
    return true;
  };
  const auto driver = [&](Team& /*team*/)
  {
    hasBegun = true;
    hasThrown.get_future().wait();
    throw BadInput("of the run");
  };
  EXPECT_THROW(Executor().run(chosen, {}, driver), BadInput);
}

TEST_P(ExecutorRuns, TheFailureOfOnePartitionIsWhatTheCallerSees)
{
  const auto failOnOne = [](Team& team)
  {
    team.forEach(
      [](Partition& partition)
      {
        if (partition.index() == 2)
        {
          throw BadInput("the third");
        }
      });
  };
  Executor executor;
  EXPECT_THAT([&] { executor.run(execution(6), heavy, failOnOne); }, fails<BadInput>("the third"));
  EXPECT_THAT(executor.run(execution(6), heavy, idle).summary, HasSubstr("6 partitions"));
}

HALVIX_ON_EACH_BACKEND(ExecutorRuns);

using ExecutorOnGpu = OnGpu;

TEST_F(ExecutorOnGpu, AutoFallsBackWithOneWarningAndCudaDoesNot)
{
  const auto greedy = [](Team& team) { team[0].allocate<std::byte>(2 * MiB); };
  Execution execution;
  EXPECT_THAT(Executor().run(execution, heavy, greedy).summary, StartsWith("CUDA (GPU 0: "));

  execution.memoryLimit = MiB;
  Executor executor;
  const Report first = executor.run(execution, heavy, greedy);
  EXPECT_THAT(first.summary, testing::MatchesRegex("CPU .*fell back.*MemoryLimit.*"));
  EXPECT_THAT(first.warnings, ElementsAre(HasSubstr("Raise it")));
  EXPECT_THAT(executor.run(execution, heavy, greedy).warnings, IsEmpty());

  execution.backend = Backend::Cuda;
  EXPECT_THROW(executor.run(execution, heavy, greedy), OutOfDeviceMemory);
}

TEST_F(ExecutorOnGpu, AnIdleInstanceReturnsItsScratchMemoryAndKeepsItsInput)
{
  Execution chosen;
  chosen.backend = Backend::Cuda;
  chosen.inputVersion = 1;
  Executor executor;
  const Device* device = nullptr;
  executor.run(chosen, {},
    [&](Team& team)
    {
      device = &team[0].device();
      team.keep(std::make_shared<Buffer<int>>(team[0].copyOf(std::vector{ 7 })));
      team[0].allocate<std::byte>(200 * MiB);
    });
  EXPECT_GE(device->pooledBytes(), 200 * MiB);
  for (const Stopwatch stopwatch; device->pooledBytes() > MiB && stopwatch.seconds() < 10;)
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  EXPECT_LE(device->pooledBytes(), MiB);
  executor.run(chosen, {},
    [](Team& team) { EXPECT_EQ(team[0].read(*team.kept<Buffer<int>>()), std::vector{ 7 }); });
}

TEST_F(ExecutorOnGpu, AnUnknownGpuIsAnErrorForAutoToo)
{
  Execution execution;
  execution.devices = { 99 };
  EXPECT_THAT(running(execution), fails<BadInput>("Devices holds 99"));
}

TEST_F(ExecutorOnGpu, TheChildOfAForkIsToldWhyItHasNoGpu)
{
  GTEST_FLAG_SET(death_test_style, "fast");
  EXPECT_EXIT((std::cerr << whyNoGpu().value_or(""), std::_Exit(0)), testing::ExitedWithCode(0),
    "before this process was forked");
}

TEST_F(ExecutorOnGpu, MoreThanTheCardHoldsIsAnErrorAndTheNextRunWorks)
{
  Execution execution;
  execution.backend = Backend::Cuda;
  Executor executor;
  const auto asking = [](Index bytes)
  { return [bytes](Team& team) { team[0].allocate<std::byte>(bytes); }; };
  EXPECT_THROW(executor.run(execution, heavy, asking(MiB * MiB)), OutOfDeviceMemory);
  EXPECT_EQ(executor.run(execution, heavy, asking(MiB)).peakDeviceBytes, MiB);
}

TEST_F(ExecutorOnGpu, FillingTheCardIsAnErrorAndTheNextRunWorks)
{
  if (!isSet("HALVIX_TEST_LARGE"))
  {
    GTEST_SKIP() << "Set HALVIX_TEST_LARGE=1 where nothing else needs the GPU.";
  }
  Execution execution;
  execution.backend = Backend::Cuda;
  Executor executor;
  const auto thirds = [](int count)
  {
    return [count](Team& team)
    {
      const Index bytes = team[0].device().budget() / 3;
      std::vector<Buffer<std::byte>> buffers(count);
      std::generate(
        buffers.begin(), buffers.end(), [&] { return team[0].allocate<std::byte>(bytes); });
    };
  };
  EXPECT_THAT(
    [&] { executor.run(execution, heavy, thirds(4)); }, fails<OutOfDeviceMemory>("has no room"));
  EXPECT_GT(executor.run(execution, heavy, thirds(2)).peakDeviceBytes, 100 * MiB);
}

} // namespace
} // namespace halvix::test
