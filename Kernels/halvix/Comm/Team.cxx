// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/Team.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cache.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Device.h"
#include "halvix/Device/Parallel.h"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <mutex>
#include <numeric>

namespace halvix
{
namespace
{

constexpr int threadsPerGpuUnderStress = 4;

bool peerCopyWorks(Partition& sender, Partition& receiver)
{
  std::vector<int> pattern(4 * KiB);
  std::iota(pattern.begin(), pattern.end(), 1);
  const Buffer<int> sent = sender.copyOf(pattern);
  const Buffer<int> arrived = receiver.allocateZeros<int>(sent.size());
  sender.finish(Stream::Compute);
  receiver.finish(Stream::Compute);
  receiver.copy(Stream::Upload, receiver.address(arrived), receiver.gpu(), sender.address(sent),
    sender.gpu(), (faults.losesDirectCopies ? 1 : sent.size()) * bytesOf<int>);
  receiver.finish(Stream::Upload);
  return receiver.read(arrived) == pattern;
}

} // namespace

Team::Team(TeamShape shape)
  : shape_(std::move(shape))
{
  run_.handover = std::make_shared<Handover>();
  // Peer-to-peer copies are opt-in, since they may lose data without any error: with an IOMMU, and
  // occasionally from memory pools (NVIDIA's bug 6098762).
  const char* const wanted = std::getenv("HALVIX_PEER_ACCESS");
  const bool copiesDirectly = !onHost() && wanted && wanted == std::string("1");
  assemble(copiesDirectly);
  if (copiesDirectly && !peerCopiesWork())
  {
    directCopyFailed_ = true;
    drain();
    assemble(false);
  }
}

void Team::assemble(bool copiesDirectly)
{
  partitions_.clear();
  devices_.clear();
  if (onHost())
  {
    devices_.push_back(makeHostDevice(shape_.memoryLimit));
  }
  else
  {
    devices_ =
      cuda::makeDevices(shape_.gpus, shape_.memoryLimit, shape_.processesPerGpu, copiesDirectly);
  }
  for (int index = 0; index < shape_.partitions; ++index)
  {
    partitions_.push_back(devices_[index % devices_.size()]->makePartition(index, run_));
  }
}

bool Team::peerCopiesWork()
{
  Progress unwatched;
  run_.progress = &unwatched;
  // Test at least two partitions, since those on one GPU use the same copy call.
  const int probed = std::min(size(), std::max(2, static_cast<int>(devices_.size())));
  bool allWork = true;
  for (int pair = 0; pair < probed * probed && allWork; ++pair)
  {
    allWork = pair / probed == pair % probed ||
      peerCopyWorks(*partitions_[pair / probed], *partitions_[pair % probed]);
  }
  run_.progress = nullptr;
  return allWork;
}

Team::~Team()
{
  drain();
  forgetAll();
  endRun();
  trim();
}

void Team::allocateOutput(const std::vector<Array*>& arrays, bool isFinal)
{
  const bool goesToGpu = isFinal && outputsToGpu();
  Index bytes = 0;
  for (Array* const array : arrays)
  {
    bytes += array->bytes();
    if (goesToGpu && array->size > 0)
    {
      *array = { cuda::allocateOn(output_, array->bytes()), array->type, array->size, output_ };
    }
  }
  allocateArrays(goesToGpu ? std::vector<Array*>() : arrays, outputPages());
  run_.cachesDownloads =
    isFinal && handsOver_ && !output_.onGpu() && bytes < devices_.front()->roomInCache();
}

void Team::deliver(const std::vector<Array*>& arrays) const
{
  for (Array* const array : arrays)
  {
    if (output_.onGpu() && !array->location.onGpu() && array->size > 0)
    {
      const std::shared_ptr<void> memory = cuda::allocateOn(output_, array->bytes());
      cuda::copyAndWait(output_, memory.get(), array->memory.get(), array->bytes());
      *array = { memory, array->type, array->size, output_ };
    }
  }
}

void Team::beginPhase(const char* name)
{
  endPhase();
  progress().advance();
  progress().phases().push_back({ name, 0 });
  cuda::pushRange(name);
  phase_.emplace();
}

void Team::endPhase() noexcept
{
  if (const std::optional<Stopwatch> ended = std::exchange(phase_, std::nullopt))
  {
    cuda::popRange();
    progress().phases().back().seconds = ended->seconds();
  }
}

void Team::endRun() noexcept
{
  endPhase();
  for (const auto& partition : partitions_)
  {
    partition->endRun();
  }
}

void Team::beginRun(Progress& progress, const Execution& execution)
{
  const std::shared_ptr<const Handover> handedOver = execution.handover.lock();
  run_.cacheScope = handedOver ? handedOver->scope.load() : execution.datasetVersion;
  run_.sharesUploads = execution.keepOnDevice;
  run_.tookOver = run_.cachesDownloads = false;
  run_.handover = std::make_shared<Handover>();
  handsOver_ = execution.handsOver && execution.keepOnDevice;
  output_ = execution.output;
  ++run_.number;
  ranks_ = Collectives(execution.communicator, &progress);
  warnings_.clear();
  inputRead_ = false;
  run_.progress = &progress;
  run_.isa = chooseVectorIsa();
  run_.faults.readEnvironment();
  for (const auto& device : devices_)
  {
    device->resetPeak();
  }
}

void Team::forEach(const std::function<void(Partition&)>& work)
{
  // More threads for a GPU gain nothing, but in tests they expose the races of several GPUs.
  const int threadsPerGpu = run_.faults.stress() ? threadsPerGpuUnderStress : 1;
  const int gpus = static_cast<int>(devices_.size());
  runOnThreads(onHost() ? size() : std::min(size(), gpus * threadsPerGpu), work);
}

Index Team::peakDeviceBytes() const
{
  Index peak = 0;
  for (const auto& device : devices_)
  {
    peak = std::max(peak, device->peakBytes());
  }
  return peak;
}

void Team::drain() noexcept
{
  for (const auto& partition : partitions_)
  {
    partition->drain();
  }
}

void Team::trim()
{
  cache::evict(run_.handover->scope);
  drain();
  for (const auto& device : devices_)
  {
    device->trim();
  }
}

void Team::runOnThreads(int threads, const std::function<void(Partition&)>& work)
{
  std::once_flag failed;
  std::exception_ptr failure;
  const auto workAs = [&](Index thread)
  {
    try
    {
      for (Index index = thread; index < size(); index += threads)
      {
        progress().advance();
        // Select the GPU once, since doing so in each call would add much to a launch's cost.
        const std::shared_ptr<void> selected =
          onHost() ? nullptr : cuda::select(partitions_[index]->gpu());
        work(*partitions_[index]);
      }
    }
    catch (...)
    {
      // Keep the failure that stopped the run, and not the aborts that it caused.
      std::call_once(failed, [&] { failure = std::current_exception(); });
      progress().stop();
    }
  };
  if (onHost())
  {
    parallelFor(threads, 1, [&](Index thread, Index /*end*/) { workAs(thread); });
  }
  else
  {
    // These threads mostly wait for a GPU, so they are not TBB tasks, which might run one by one.
    std::vector<std::future<void>> others;
    for (int thread = 1; thread < threads; ++thread)
    {
      others.push_back(std::async(std::launch::async, workAs, thread));
    }
    workAs(0);
  }
  if (failure)
  {
    std::rethrow_exception(failure);
  }
}

} // namespace halvix
