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

// With less work than this for each GPU, managing another GPU costs more than it saves.
constexpr double secondsWorthAGpu = 0.002;

// The rest is for the CUDA contexts, the pools' allocation granularity and rendering.
constexpr double usablePartOfGpu = 0.8;

/// Uses each GPU's total memory. Querying the free memory would create a context on every GPU, and
/// would change the choice from run to run.
GpusAtHand gpusAtHand(const TeamShape& shape)
{
  static const std::vector<Gpu> described = cuda::describeGpus();
  const auto firstUnstarted = std::find_if_not(
    shape.gpus.begin(), shape.gpus.end(), [](int gpu) { return cuda::isStarted(gpu); });
  GpusAtHand gpus{ static_cast<int>(shape.gpus.size()),
    static_cast<int>(firstUnstarted - shape.gpus.begin()),
    shape.memoryLimit > 0 ? static_cast<double>(shape.memoryLimit) : HUGE_VAL };
  for (const int gpu : shape.gpus)
  {
    gpus.bytesEach = std::min(gpus.bytesEach,
      usablePartOfGpu * static_cast<double>(described[gpu].bytes) / shape.processesPerGpu);
  }
  return gpus;
}

} // namespace

int worthwhileGpus(const Workload& workload, const GpusAtHand& gpus, double runs)
{
  const double seconds = workload.cost.onGpu + workload.cost.upload;
  int count = 1;
  for (; count < gpus.count; ++count)
  {
    // With n GPUs the work takes 1/n of the time, and setting up the exchanges n * exchangeSeconds.
    // A single GPU has no exchanges.
    const double saved = seconds / (count * (count + 1)) - workload.exchangeSeconds -
      (count == 1 ? workload.exchangeSeconds + workload.haloSeconds : 0);
    const bool repays = seconds >= (count + 1) * secondsWorthAGpu &&
      saved * runs > (count < gpus.started ? 0 : secondsToStartAGpu);
    if (!repays && workload.deviceBytes <= count * gpus.bytesEach)
    {
      break;
    }
  }
  return count;
}

std::vector<int> gpusOfRank(int gpus, int rank, int ranks)
{
  std::vector<int> assigned;
  for (int gpu = rank % gpus; gpu < gpus; gpu += ranks)
  {
    assigned.push_back(gpu);
  }
  return assigned;
}

std::vector<int> chosenGpus(const Execution& execution)
{
  const int visible = cuda::deviceCount();
  if (execution.devices.empty())
  {
    const std::vector<int>& suitable = cuda::suitableGpus();
    std::vector<int> assigned =
      gpusOfRank(static_cast<int>(suitable.size()), execution.nodeRank, execution.nodeRanks);
    std::transform(assigned.begin(), assigned.end(), assigned.begin(),
      [&](int place) { return suitable[place]; });
    return assigned;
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

TeamShape shapeFor(
  Backend backend, const Execution& execution, const Workload& workload, double runs)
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
    chosen = execution.devices.empty() && gpus > 1
      ? worthwhileGpus(workload, gpusAtHand(shape), runs)
      : gpus;
  }
  const Index wanted = execution.partitions > 0 ? execution.partitions : chosen;
  shape.partitions = static_cast<int>(
    std::max<Index>(1, std::min({ wanted, workload.mostPartitions, partitionLimit })));
  shape.gpus.resize(std::min<std::size_t>(shape.gpus.size(), shape.partitions));
  return shape;
}

} // namespace halvix
