#include "halvix/Runtime/Cuda/CudaPartition.h"

#include "halvix/Runtime/Cuda/Probes.h"
#include "halvix/Runtime/Cuda/StagingRing.h"
#include "halvix/Runtime/Errors.h"

namespace halvix::cuda
{

CudaPartition::CudaPartition(CudaDevice& device, int index, RunState& run)
  : Partition(device, index, run)
  , gpu_(device)
{
  const int ordinal = gpu_.ordinal();
  const DeviceGuard guard(ordinal);
  for (auto& owned : streams_)
  {
    cudaStream_t created = nullptr;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "creating a stream");
    owned.reset(created,
      [ordinal](cudaStream_t done) { cleanUp(ordinal, [&] { cudaStreamDestroy(done); }); });
  }
}

void CudaPartition::copyToHost(Lane lane, void* to, const void* from, Index bytes)
{
  enqueue(lane, "downloading",
    [&](cudaStream_t on) { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, on); });
}

void CudaPartition::copyFromHost(Lane lane, void* to, const void* from, Index bytes)
{
  enqueue(lane, "uploading",
    [&](cudaStream_t on) { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, on); });
}

Event CudaPartition::record(Lane lane)
{
  const int ordinal = gpu_.ordinal();
  const DeviceGuard guard(ordinal);
  cudaEvent_t created = nullptr;
  check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming), "creating an event");
  Event event(
    created, [ordinal](cudaEvent_t done) { cleanUp(ordinal, [&] { cudaEventDestroy(done); }); });
  check(cudaEventRecord(created, stream(lane)), "recording an event");
  return event;
}

void CudaPartition::wait(Lane lane, const Event& event)
{
  const DeviceGuard guard(gpu_.ordinal());
  check(cudaStreamWaitEvent(stream(lane), static_cast<cudaEvent_t>(event.get())),
    "ordering two streams");
}

void CudaPartition::finish(const Event& event)
{
  const DeviceGuard guard(gpu_.ordinal());
  check(cudaEventSynchronize(static_cast<cudaEvent_t>(event.get())), "waiting for the GPU");
}

void CudaPartition::finish(Lane lane)
{
  const DeviceGuard guard(gpu_.ordinal());
  check(cudaStreamSynchronize(stream(lane)), "waiting for the GPU");
}

void CudaPartition::drain() noexcept
{
  cleanUp(gpu_.ordinal(),
    [&]
    {
      for (const auto& owned : streams_)
      {
        cudaStreamSynchronize(owned.get());
      }
    });
}

std::shared_ptr<void> CudaPartition::allocateBytes(Index bytes)
{
  void* memory = nullptr;
  try
  {
    // The pool would first take all that there is.
    if (bytes > gpu_.totalBytes())
    {
      check(cudaErrorMemoryAllocation, "allocating");
    }
    enqueue(Lane::Compute, "allocating",
      [&](cudaStream_t on) { return cudaMallocFromPoolAsync(&memory, bytes, gpu_.pool(), on); });
  }
  catch (const OutOfDeviceMemory&)
  {
    throw OutOfDeviceMemory(text(gpu_.name(), " has no room for ", mebibytes(bytes),
      " more. Close other programs on it, or set a MemoryLimit."));
  }
  return { memory, [this](void* done) {
            cleanUp(gpu_.ordinal(), [&] { cudaFreeAsync(done, stream(Lane::Compute)); });
          } };
}

void CudaPartition::fillBytes(void* to, int byte, Index bytes)
{
  enqueue(Lane::Compute, "filling memory",
    [&](cudaStream_t on) { return cudaMemsetAsync(to, byte, bytes, on); });
}

void CudaPartition::fill(const Filling& filling, double progress)
{
  // The driver takes a small table along in the stream, for a fraction of the ring's fixed cost.
  constexpr Index mostInlineBytes = 32 * KiB;
  if (const Index bytes = filling.count * filling.targets[0].elementBytes;
      filling.targets.size() == 1 && bytes <= mostInlineBytes)
  {
    std::vector<std::byte> staged(bytes);
    filling.write(0, filling.count, { staged.data() });
    run().progress->advance(progress);
    copyFromHost(Lane::Compute, filling.targets[0].address, staged.data(), bytes);
    return;
  }
  // The memory is only ours once Compute has reached its allocation.
  wait(Lane::Upload, record(Lane::Compute));
  const double progressEach = progress / static_cast<double>(filling.count);
  try
  {
    stageThroughRing(gpu_.ordinal(), filling,
      [&](Index begin, Index end, const std::vector<void*>& staged, cudaEvent_t copied)
      {
        run().progress->advance(progressEach * static_cast<double>(end - begin));
        for (std::size_t index = 0; index < staged.size(); ++index)
        {
          const auto& [address, elementBytes] = filling.targets[index];
          copyFromHost(Lane::Upload, static_cast<std::byte*>(address) + begin * elementBytes,
            staged[index], (end - begin) * elementBytes);
        }
        check(cudaEventRecord(copied, stream(Lane::Upload)), "uploading");
      });
    wait(Lane::Compute, record(Lane::Upload));
  }
  catch (...)
  {
    // The caller frees the memory on Compute, which knows nothing of the copies under way.
    drain();
    throw;
  }
}

void CudaPartition::copyFromPeer(void* to, Partition& source, const void* from, Index bytes)
{
  const int sourceOrdinal = static_cast<CudaPartition&>(source).gpu_.ordinal();
  enqueue(Lane::Upload, "copying between partitions",
    [&](cudaStream_t on)
    { return cudaMemcpyPeerAsync(to, gpu_.ordinal(), from, sourceOrdinal, bytes, on); });
}

void CudaPartition::provokeFaults(Lane lane)
{
  TestSwitches& switches = run().switches;
  switches.countDeviceOperation();
  if (const int microseconds = switches.stress() ? switches.nextDelayMicroseconds() : 0)
  {
    delay(stream(lane), microseconds);
  }
}

} // namespace halvix::cuda
