// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/AutoPolicy.h"

#include <gtest/gtest.h>

namespace halvix
{
namespace
{

constexpr Cost large{ 0.080, 0.006, 0.100 };
constexpr AutoPolicy::Situation cold{ 0.25, false, false };
constexpr AutoPolicy::Situation repeated{ 0.25, true, false };

TEST(AutoPolicy, StaysOnTheCpuWhileCudaStartsAndThenMovesForRepeats)
{
  AutoPolicy policy;
  EXPECT_FALSE(policy.forecast(large, cold).prefersGpu());
  EXPECT_FALSE(policy.forecast(large, cold).repaysEarlyStart());
  policy.recordCpuRun(large, large.onCpu);
  EXPECT_FALSE(policy.forecast(large, repeated).prefersGpu());
  EXPECT_TRUE(policy.forecast(large, repeated).repaysEarlyStart());
  EXPECT_TRUE(policy.forecast(large, { 0, true, false }).prefersGpu());
}

TEST(AutoPolicy, StartsCudaBesideAFirstRunOnlyIfThatIsLong)
{
  EXPECT_TRUE(AutoPolicy().forecast({ 0.2, 0.005, 0.005 }, cold).repaysEarlyStart());
  EXPECT_FALSE(AutoPolicy().forecast({ 0.2, 0.005, 0.005 }, cold).prefersGpu());
  EXPECT_FALSE(AutoPolicy().forecast({ 0.01, 0.001, 0.001 }, cold).repaysEarlyStart());
}

TEST(AutoPolicy, WaitsForTheStartOnceRepeatsWouldRepayItIfItCannotBeEarly)
{
  constexpr Cost cost{ 0.1, 0.005, 0.005 };
  AutoPolicy::Situation onAWorker = repeated;
  onAWorker.canStartEarly = false;
  AutoPolicy policy;
  EXPECT_FALSE(policy.forecast(cost, onAWorker).prefersGpu());
  EXPECT_FALSE(policy.forecast(cost, onAWorker).repaysEarlyStart());
  policy.recordCpuRun(cost, cost.onCpu);
  EXPECT_TRUE(policy.forecast(cost, onAWorker).prefersGpu());
}

TEST(AutoPolicy, WaitsForAStartThatEndsSoonerThanARunOnTheCpu)
{
  EXPECT_TRUE(AutoPolicy().forecast({ 0.1, 0.005, 0.005 }, { 0.02, true, false }).prefersGpu());
}

TEST(AutoPolicy, TakesTheGpuAtOnceForWorkThatRepaysItsStart)
{
  EXPECT_TRUE(AutoPolicy().forecast({ 5, 0.1, 0.1 }, cold).prefersGpu());
}

TEST(AutoPolicy, LeavesASeriesOnTheCpuWhenUploadingTakesLonger)
{
  AutoPolicy policy;
  for (int step = 0; step < 100; ++step)
  {
    policy.recordCpuRun(large, large.onCpu);
  }
  EXPECT_FALSE(policy.forecast(large, { 0, false, false }).prefersGpu());
}

TEST(AutoPolicy, LearnsNothingFromTheOverheadOfTinyRuns)
{
  constexpr Cost tiny{ 1e-4, 3e-4, 0 };
  AutoPolicy policy;
  policy.recordCpuRun(tiny, 1e-3);
  EXPECT_FALSE(policy.forecast(tiny, { 0, true, false }).prefersGpu());
  EXPECT_FALSE(policy.forecast(large, { 0, false, false }).prefersGpu());
}

TEST(AutoPolicy, BelievesMeasurementsOverEstimates)
{
  AutoPolicy slowCpu;
  slowCpu.recordCpuRun(large, 10 * large.onCpu);
  EXPECT_TRUE(slowCpu.forecast(large, cold).prefersGpu());

  AutoPolicy slowGpu;
  EXPECT_TRUE(slowGpu.forecast(large, { 0, true, true }).prefersGpu());
  slowGpu.recordGpuRun(large, false, 2 * large.onCpu);
  EXPECT_FALSE(slowGpu.forecast(large, { 0, true, true }).prefersGpu());
}

} // namespace
} // namespace halvix
