// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/GpuChoice.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Backend.h"

#include <algorithm>
#include <cmath>

namespace halvix
{
namespace
{

// Each partition on a GPU costs three streams.
constexpr Index partitionLimit = 1024;

// Below this much GPU time a second GPU costs more to start and steer than it saves.
constexpr double secondsWorthAGpu = 0.002;

} // namespace

int worthwhileGpus(const Workload& workload, int gpus)
{
  const double seconds = workload.cost.onGpu + workload.cost.upload;
  // With n of them the work takes an n-th of the time, and the exchanges n times as long.
  const double balanced =
    workload.exchangeSeconds > 0 ? std::sqrt(seconds / workload.exchangeSeconds) : HUGE_VAL;
  return static_cast<int>(
    std::clamp<double>(std::min(balanced, seconds / secondsWorthAGpu), 1, gpus));
}

std::vector<int> shareOfGpus(int gpus, int rank, int ranks)
{
  std::vector<int> share;
  for (int gpu = rank % gpus; gpu < gpus; gpu += ranks)
  {
    share.push_back(gpu);
  }
  return share;
}

std::vector<int> chosenGpus(const Execution& execution)
{
  const int visible = cuda::deviceCount();
  if (execution.devices.empty())
  {
    const std::vector<int>& suitable = cuda::suitableGpus();
    std::vector<int> share =
      shareOfGpus(static_cast<int>(suitable.size()), execution.nodeRank, execution.nodeRanks);
    std::transform(
      share.begin(), share.end(), share.begin(), [&](int place) { return suitable[place]; });
    return share;
  }
  std::vector<int> gpus;
  for (const int gpu : execution.devices)
  {
    if (gpu >= visible)
    {
      throw BadInput(text("Devices holds ", gpu, ", but the last visible GPU is number ",
        visible - 1, ". Correct it, or leave Devices empty."));
    }
    if (std::find(gpus.begin(), gpus.end(), gpu) == gpus.end())
    {
      gpus.push_back(gpu);
    }
  }
  return gpus;
}

TeamShape shapeFor(Backend backend, const Execution& execution, const Workload& workload)
{
  TeamShape shape;
  shape.memoryLimit = execution.memoryLimit;
  Index chosen = 1;
  if (backend == Backend::Cuda)
  {
    shape.gpus = chosenGpus(execution);
    shape.processesPerGpu = execution.devices.empty()
      ? static_cast<int>(
          divideUp(execution.nodeRanks, static_cast<Index>(cuda::suitableGpus().size())))
      : execution.nodeRanks;
    shape.processesPerGpu += std::max(0, execution.otherSharers);
    const auto gpus = static_cast<int>(shape.gpus.size());
    chosen = execution.devices.empty() ? worthwhileGpus(workload, gpus) : gpus;
  }
  const Index wanted = execution.partitions > 0 ? execution.partitions : chosen;
  shape.partitions = static_cast<int>(
    std::max<Index>(1, std::min({ wanted, workload.mostPartitions, partitionLimit })));
  shape.gpus.resize(std::min<std::size_t>(shape.gpus.size(), shape.partitions));
  return shape;
}

} // namespace halvix
