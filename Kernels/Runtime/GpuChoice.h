#pragma once

#include "halvix/Runtime/AutoPolicy.h"
#include "halvix/Runtime/Team.h"

#include <vector>

/// Which GPUs a run takes, and in how many partitions.
namespace halvix
{

/// What the executor needs to know about a run, to place it.
struct Workload
{
  Cost cost;

  /// More partitions than this would have nothing to do.
  Index mostPartitions = 1;

  /// What the exchanges of each partition cost the thread that launches them, if there are several.
  double exchangeSeconds = 0;
};

/// How many of so many GPUs finish the work soonest.
int worthwhileGpus(const Workload& workload, int gpus);

/// The visible GPUs that rank `rank` of a node's `ranks` uses when it is given none.
std::vector<int> shareOfGpus(int gpus, int rank, int ranks);

/// The GPUs that a run may use. Throws NoDevice, or BadInput for one that is not there.
std::vector<int> chosenGpus(const Execution& execution);

TeamShape shapeFor(Backend backend, const Execution& execution, const Workload& workload);

} // namespace halvix
