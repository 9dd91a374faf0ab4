#include "halvix/Runtime/AutoPolicy.h"

#include <algorithm>

namespace halvix
{
namespace
{

constexpr double cudaStartSeconds = 0.4;

// Someone who has updated a filter once more is likely to go on: turning a knob, playing a series.
constexpr double runsExpectedPerRunSeen = 8;

// A shorter run's time is mostly that of waking threads, and says nothing about a backend's rate.
constexpr double shortestTellingRun = 0.002;

void keepLeast(std::optional<double>& factor, double seconds, double estimate)
{
  if (estimate >= shortestTellingRun)
  {
    factor = std::min(factor.value_or(seconds / estimate), seconds / estimate);
  }
}

} // namespace

bool AutoPolicy::prefersGpu(const Cost& cost, const Situation& situation) const
{
  const double gpuFactor = gpuFactor_.value_or(1);
  const double upload = situation.inputOnGpu ? 0 : cost.upload * gpuFactor;
  const double eachGpuRun = cost.onGpu * gpuFactor + (situation.inputRepeats ? 0 : upload);
  const double once =
    (situation.cudaStarted ? 0 : cudaStartSeconds) + (situation.inputRepeats ? upload : 0);
  const double saving = cost.onCpu * cpuFactor_.value_or(1) - eachGpuRun;
  return saving * (1 + runsExpectedPerRunSeen * static_cast<double>(runs_)) > once;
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
