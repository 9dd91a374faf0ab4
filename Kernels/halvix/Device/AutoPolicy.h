// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <optional>
#include <string>

namespace halvix
{

/// The time to create a GPU's CUDA context on the reference machine of docs/performance.md.
constexpr double secondsToStartAGpu = 0.25;

/// An algorithm's estimate of one run, in seconds on the reference machine of docs/performance.md.
struct Cost
{
  double onCpu = 0;

  /// With CUDA started and the input on the device.
  double onGpu = 0;

  double upload = 0;
};

/// Chooses the backend for one algorithm instance. Estimates are corrected by the times measured on
/// this machine. A one-time cost is accepted if the expected runs would save more than it costs.
class AutoPolicy
{
public:
  struct Situation
  {
    /// The seconds until CUDA would be ready.
    double cudaStart = 0;

    /// The input is the same as in the last run, and may be kept on the device.
    bool inputRepeats = false;

    bool inputOnGpu = false;

    /// The last run was on the GPU, so the streams and the memory pool exist.
    bool ranOnGpu = false;

    bool canStartEarly = true;
  };

  /// All but `runs` are in seconds.
  struct Forecast
  {
    double eachCpuRun;
    double eachGpuRun;
    double onceForGpu;
    double cudaStart;
    double runs;

    /// CUDA has not finished starting, and can start in the background during a run on the CPU.
    bool canStartEarly;

    /// If CUDA can start in the background, this run alone must save the time of waiting for it.
    [[nodiscard]] bool prefersGpu() const
    {
      return (eachCpuRun - eachGpuRun) * (canStartEarly ? 1 : runs) > onceForGpu + cudaStart;
    }

    /// Whether CUDA should start in the background during a run on the CPU.
    [[nodiscard]] bool repaysEarlyStart() const;

    [[nodiscard]] std::string inWords() const;
  };

  [[nodiscard]] Forecast forecast(const Cost& cost, const Situation& situation) const;

  /// The runs that a one-time cost is spread over, the next one included.
  [[nodiscard]] double expectedRuns() const;

  void recordCpuRun(const Cost& cost, double seconds);

  /// Pass no `seconds` for a run that had to set up the device, since its time is not typical.
  void recordGpuRun(const Cost& cost, bool uploaded, std::optional<double> seconds);

private:
  /// Measured time divided by estimated time. The minimum is kept, since noise only adds time.
  std::optional<double> cpuFactor_;
  std::optional<double> gpuFactor_;
  Index runs_ = 0;
};

} // namespace halvix
