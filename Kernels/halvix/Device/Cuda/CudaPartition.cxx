// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/CudaPartition.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Probes.h"
#include "halvix/Device/Cuda/StagingRing.h"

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

void CudaPartition::copyToHost(Stream stream, void* to, const void* from, Index bytes)
{
  enqueue(stream, "downloading",
    [&](cudaStream_t on) { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, on); });
}

void CudaPartition::copyFromHost(Stream stream, void* to, const void* from, Index bytes)
{
  enqueue(stream, "uploading",
    [&](cudaStream_t on) { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, on); });
}

Event CudaPartition::record(Stream stream)
{
  const int ordinal = gpu_.ordinal();
  const DeviceGuard guard(ordinal);
  cudaEvent_t created = nullptr;
  check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming), "creating an event");
  Event event(
    created, [ordinal](cudaEvent_t done) { cleanUp(ordinal, [&] { cudaEventDestroy(done); }); });
  check(cudaEventRecord(created, handleOf(stream)), "recording an event");
  return event;
}

void CudaPartition::wait(Stream stream, const Event& event)
{
  const DeviceGuard guard(gpu_.ordinal());
  check(cudaStreamWaitEvent(handleOf(stream), static_cast<cudaEvent_t>(event.get())),
    "ordering two streams");
}

void CudaPartition::finish(const Event& event)
{
  const DeviceGuard guard(gpu_.ordinal());
  check(cudaEventSynchronize(static_cast<cudaEvent_t>(event.get())), "waiting for the GPU");
}

void CudaPartition::finish(Stream stream)
{
  const DeviceGuard guard(gpu_.ordinal());
  check(cudaStreamSynchronize(handleOf(stream)), "waiting for the GPU");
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
    // Fail early, since the pool would reserve all free memory before it failed.
    if (bytes > gpu_.totalBytes())
    {
      check(cudaErrorMemoryAllocation, "allocating");
    }
    enqueue(Stream::Compute, "allocating",
      [&](cudaStream_t on) { return cudaMallocFromPoolAsync(&memory, bytes, gpu_.pool(), on); });
  }
  catch (const OutOfDeviceMemory&)
  {
    throw OutOfDeviceMemory(text(gpu_.name(), " has no room for ", mebibytes(bytes),
      " more. Close other programs on it, or set a MemoryLimit."));
  }
  return { memory, [this](void* done) {
            cleanUp(gpu_.ordinal(), [&] { cudaFreeAsync(done, handleOf(Stream::Compute)); });
          } };
}

void CudaPartition::fillBytes(void* to, int byte, Index bytes)
{
  enqueue(Stream::Compute, "filling memory",
    [&](cudaStream_t on) { return cudaMemsetAsync(to, byte, bytes, on); });
}

void CudaPartition::fill(const StagedUpload& upload, double progress)
{
  // The driver embeds a small copy in the stream, which is much cheaper than the staging ring.
  constexpr Index mostInlineBytes = 32 * KiB;
  if (const Index bytes = upload.count * upload.targets[0].elementBytes;
      upload.targets.size() == 1 && bytes <= mostInlineBytes)
  {
    std::vector<std::byte> staged(bytes);
    upload.write(0, upload.count, { staged.data() });
    run().progress->advance(progress);
    copyFromHost(Stream::Compute, upload.targets[0].address, staged.data(), bytes);
    return;
  }
  // The target is allocated in stream order on Compute, so Upload must wait for the allocation.
  wait(Stream::Upload, record(Stream::Compute));
  const double progressEach = progress / static_cast<double>(upload.count);
  try
  {
    stageThroughRing(gpu_.ordinal(), upload,
      [&](Index begin, Index end, const std::vector<void*>& staged, cudaEvent_t copied)
      {
        run().progress->advance(progressEach * static_cast<double>(end - begin));
        for (std::size_t index = 0; index < staged.size(); ++index)
        {
          const auto& [address, elementBytes] = upload.targets[index];
          copyFromHost(Stream::Upload, static_cast<std::byte*>(address) + begin * elementBytes,
            staged[index], (end - begin) * elementBytes);
        }
        check(cudaEventRecord(copied, handleOf(Stream::Upload)), "uploading");
      });
    wait(Stream::Compute, record(Stream::Upload));
  }
  catch (...)
  {
    // The caller frees the target on Compute, which does not wait for the pending copies.
    drain();
    throw;
  }
}

void CudaPartition::copyFromPeer(void* to, Partition& source, const void* from, Index bytes)
{
  const int sourceOrdinal = static_cast<CudaPartition&>(source).gpu_.ordinal();
  enqueue(Stream::Upload, "copying between partitions",
    [&](cudaStream_t on)
    { return cudaMemcpyPeerAsync(to, gpu_.ordinal(), from, sourceOrdinal, bytes, on); });
}

void CudaPartition::injectFaults(Stream stream)
{
  FaultInjection::OfRun& faults = run().faults;
  faults.countDeviceOperation();
  if (const int microseconds = faults.stress() ? faults.nextDelayMicroseconds() : 0)
  {
    delay(handleOf(stream), microseconds);
  }
}

} // namespace halvix::cuda
