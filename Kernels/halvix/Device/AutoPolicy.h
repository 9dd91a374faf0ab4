// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <optional>
#include <string>

namespace halvix
{

/// What a GPU's start takes on the machine of docs/performance.md.
constexpr double secondsToStartAGpu = 0.25;

/// An algorithm's estimate of one run, in seconds on the reference machine of docs/performance.md.
struct Cost
{
  double onCpu = 0;

  /// With CUDA started and the input on the device.
  double onGpu = 0;

  double upload = 0;
};

/// Decides between the backends for one algorithm instance. Estimates are corrected by the times
/// measured on this machine. A one-time cost is paid when the runs still expected would repay it.
class AutoPolicy
{
public:
  struct Situation
  {
    /// The seconds until CUDA would be ready.
    double cudaStart = 0;

    /// The input is the last run's, and may be kept.
    bool inputRepeats = false;

    bool inputOnGpu = false;

    /// The instance has its streams and its pool.
    bool ranOnGpu = false;

    bool canStartEarly = true;
  };

  /// In seconds.
  struct Forecast
  {
    double eachCpuRun;
    double eachGpuRun;
    double onceForGpu;
    double cudaStart;
    double runs;

    /// CUDA is yet to start, and can do so beside a run on the CPU.
    bool canStartEarly;

    /// If it can, this run waits for the start only if it alone repays that.
    [[nodiscard]] bool prefersGpu() const
    {
      return (eachCpuRun - eachGpuRun) * (canStartEarly ? 1 : runs) > onceForGpu + cudaStart;
    }

    /// Whether CUDA should start beside a run on the CPU.
    [[nodiscard]] bool repaysEarlyStart() const;

    [[nodiscard]] std::string inWords() const;
  };

  [[nodiscard]] Forecast forecast(const Cost& cost, const Situation& situation) const;

  /// The runs that a one-time cost is spread over, the next one included.
  [[nodiscard]] double expectedRuns() const;

  void recordCpuRun(const Cost& cost, double seconds);

  /// A run that had to set the device up says nothing about later ones, and has no `seconds`.
  void recordGpuRun(const Cost& cost, bool uploaded, std::optional<double> seconds);

private:
  /// Measured over estimated time. The least is kept: one-time costs and noise only add.
  std::optional<double> cpuFactor_;
  std::optional<double> gpuFactor_;
  Index runs_ = 0;
};

} // namespace halvix
