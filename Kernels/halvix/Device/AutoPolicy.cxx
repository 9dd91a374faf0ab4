// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/AutoPolicy.h"

#include "halvix/Core/Errors.h"

#include <algorithm>
#include <iomanip>

namespace halvix
{
namespace
{

// The time to create streams and a memory pool, load kernels and lock pages.
constexpr double setUpSeconds = 0.01;

// A user who has updated a filter is likely to go on, adjusting a parameter or playing a series.
constexpr double runsExpectedPerRunSeen = 8;

// A shorter run's time is mostly that of waking threads, and says nothing about a backend's rate.
constexpr double shortestMeasurableRun = 0.002;

void keepLeast(std::optional<double>& factor, double seconds, double estimate)
{
  if (estimate >= shortestMeasurableRun)
  {
    factor = std::min(factor.value_or(seconds / estimate), seconds / estimate);
  }
}

} // namespace

std::string AutoPolicy::Forecast::inWords() const
{
  return text(std::fixed, std::setprecision(1), "It expects ", 1e3 * eachCpuRun,
    " ms on the CPU, and ", 1e3 * eachGpuRun, " ms on the GPU after ",
    1e3 * (onceForGpu + cudaStart), " ms to get ready.");
}

bool AutoPolicy::Forecast::repaysEarlyStart() const
{
  // An early start delays no run, so it is judged with an optimistic number of further runs.
  constexpr double hopedRuns = 11;
  return canStartEarly && (eachCpuRun - eachGpuRun) * (runs + hopedRuns) > onceForGpu + cudaStart;
}

AutoPolicy::Forecast AutoPolicy::forecast(const Cost& cost, const Situation& situation) const
{
  const double gpuFactor = gpuFactor_.value_or(1);
  const double upload = situation.inputOnGpu ? 0 : cost.upload * gpuFactor;
  const double eachGpuRun = cost.onGpu * gpuFactor + (situation.inputRepeats ? 0 : upload);
  const double once =
    (situation.ranOnGpu ? 0 : setUpSeconds) + (situation.inputRepeats ? upload : 0);
  return { cost.onCpu * cpuFactor_.value_or(1), eachGpuRun, once, situation.cudaStart,
    expectedRuns(), situation.canStartEarly && situation.cudaStart > 0 };
}

double AutoPolicy::expectedRuns() const
{
  return 1 + runsExpectedPerRunSeen * static_cast<double>(runs_);
}

void AutoPolicy::recordCpuRun(const Cost& cost, double seconds)
{
  ++runs_;
  keepLeast(cpuFactor_, seconds, cost.onCpu);
}

void AutoPolicy::recordGpuRun(const Cost& cost, bool uploaded, std::optional<double> seconds)
{
  ++runs_;
  if (seconds)
  {
    keepLeast(gpuFactor_, *seconds, cost.onGpu + (uploaded ? cost.upload : 0));
  }
}

} // namespace halvix
