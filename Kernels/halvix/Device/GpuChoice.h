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

  /// Processes that draw on each GPU's free memory at the same time.
  int processesPerGpu = 1;

  bool operator==(const TeamShape& other) const
  {
    return gpus == other.gpus && partitions == other.partitions &&
      memoryLimit == other.memoryLimit && processesPerGpu == other.processesPerGpu;
  }
};

/// What the executor needs to know about a run, to place it.
struct Workload
{
  Cost cost;

  /// More partitions than this would have nothing to do.
  Index mostPartitions = 1;

  /// What the exchanges of each partition cost the thread that launches them, if there are several.
  double exchangeSeconds = 0;

  /// What all GPUs together hold at the run's peak, roughly.
  double deviceBytes = 0;
};

/// The GPUs that a run could take, in the order in which it would take them.
struct GpusAtHand
{
  int count = 1;

  /// How many of the first ones have their CUDA context already.
  int started = 0;

  /// What the run may hold on each.
  double bytesEach = 0;
};

/// The number of GPUs that finishes so many runs soonest, or more if the work needs their memory.
int worthwhileGpus(const Workload& workload, const GpusAtHand& gpus, double runs);

/// The visible GPUs that rank `rank` of a node's `ranks` uses when it is given none.
std::vector<int> shareOfGpus(int gpus, int rank, int ranks);

/// The GPUs that a run may use. Throws NoDevice, or BadInput for one that is not there.
std::vector<int> chosenGpus(const Execution& execution);

/// `runs` is the number of runs that can repay the start of further GPUs.
TeamShape shapeFor(
  Backend backend, const Execution& execution, const Workload& workload, double runs);

} // namespace halvix
