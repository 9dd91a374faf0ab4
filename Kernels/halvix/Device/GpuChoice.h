// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Execution.h"
#include "halvix/Device/AutoPolicy.h"

#include <vector>

/// Which GPUs a run takes, and in how many partitions.
namespace halvix
{

/// The devices and partitions of a run. A Team is made anew when any of this changes.
struct TeamShape
{
  /// GPU ordinals. Empty: the host.
  std::vector<int> gpus;
  int partitions = 1;
  Index memoryLimit = 0;

  /// The number of processes that allocate from each GPU at the same time.
  int processesPerGpu = 1;

  bool operator==(const TeamShape& other) const
  {
    return gpus == other.gpus && partitions == other.partitions &&
      memoryLimit == other.memoryLimit && processesPerGpu == other.processesPerGpu;
  }
};

/// What the Executor needs to know about a run to choose its backend and devices.
struct Workload
{
  Cost cost;

  /// More partitions than this would have nothing to do.
  Index mostPartitions = 1;

  /// The host's time to set up one partition's exchanges, in a run with several partitions.
  double exchangeSeconds = 0;

  /// What all GPUs together hold at the run's peak, roughly.
  double deviceBytes = 0;

  /// The time for which each GPU waits for its halos, however many GPUs there are.
  double haloSeconds = 0;

  /// The GPU that input lies on, if any.
  int inputGpu = noGpu;

  void noteInputs(const std::vector<ArrayView>& inputs)
  {
    for (const ArrayView& input : inputs)
    {
      inputGpu = input.location.onGpu() ? input.location.gpu : inputGpu;
    }
  }
};

/// The latency of one exchange, and the way of `bytes` from each of two neighbours through the
/// host.
constexpr double secondsOfExchange(double bytes)
{
  return 40e-6 + 4 * bytes / 50e9;
}

/// The GPUs that a run could take, in the order in which it would take them.
struct GpusAtHand
{
  int count = 1;

  /// The number of leading GPUs that already have a CUDA context.
  int started = 0;

  /// The bytes that the run may hold on each GPU.
  double bytesEach = 0;
};

/// The number of GPUs that finishes `runs` runs soonest, or more if the work needs their memory.
int worthwhileGpus(const Workload& workload, const GpusAtHand& gpus, double runs);

/// The indices, among `gpus` GPUs, that rank `rank` of a node's `ranks` uses by default.
std::vector<int> gpusOfRank(int gpus, int rank, int ranks);

/// The GPUs that a run may use. Throws NoDevice, or BadInput for one that is not there.
std::vector<int> chosenGpus(const Execution& execution);

/// `runs` is the number of runs over which the cost of starting further GPUs is spread.
TeamShape shapeFor(
  Backend backend, const Execution& execution, const Workload& workload, double runs);

} // namespace halvix
