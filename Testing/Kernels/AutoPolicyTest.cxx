#include "halvix/Runtime/AutoPolicy.h"

#include <gtest/gtest.h>

namespace halvix
{
namespace
{

constexpr Cost large{ 0.080, 0.006, 0.100 };
constexpr AutoPolicy::Situation cold{ false, false, false };
constexpr AutoPolicy::Situation repeated{ false, true, false };

TEST(AutoPolicy, StartsOnTheCpuAndMovesToTheGpuForRepeats)
{
  AutoPolicy policy;
  EXPECT_FALSE(policy.prefersGpu(large, cold));
  policy.recordCpuRun(large, large.onCpu);
  EXPECT_TRUE(policy.prefersGpu(large, repeated));
}

TEST(AutoPolicy, TakesTheGpuAtOnceForWorkThatRepaysItsStart)
{
  EXPECT_TRUE(AutoPolicy().prefersGpu({ 5, 0.1, 0.1 }, cold));
}

TEST(AutoPolicy, LeavesASeriesOnTheCpuWhenUploadingTakesLonger)
{
  AutoPolicy policy;
  for (int step = 0; step < 100; ++step)
  {
    policy.recordCpuRun(large, large.onCpu);
  }
  EXPECT_FALSE(policy.prefersGpu(large, { true, false, false }));
}

TEST(AutoPolicy, LearnsNothingFromTheOverheadOfTinyRuns)
{
  constexpr Cost tiny{ 1e-4, 3e-4, 0 };
  AutoPolicy policy;
  policy.recordCpuRun(tiny, 1e-3);
  EXPECT_FALSE(policy.prefersGpu(tiny, { true, true, false }));
  EXPECT_FALSE(policy.prefersGpu(large, { true, false, false }));
}

TEST(AutoPolicy, BelievesMeasurementsOverEstimates)
{
  AutoPolicy slowCpu;
  slowCpu.recordCpuRun(large, 10 * large.onCpu);
  EXPECT_TRUE(slowCpu.prefersGpu(large, cold));

  AutoPolicy slowGpu;
  EXPECT_TRUE(slowGpu.prefersGpu(large, { true, true, true }));
  slowGpu.recordGpuRun(large, false, 2 * large.onCpu);
  EXPECT_FALSE(slowGpu.prefersGpu(large, { true, true, true }));
}

} // namespace
} // namespace halvix
