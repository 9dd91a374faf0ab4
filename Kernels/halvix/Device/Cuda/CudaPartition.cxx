// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/CudaPartition.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Context.h"
#include "halvix/Device/Cuda/Process.h"

namespace halvix::cuda
{

CudaPartition::CudaPartition(Device& device, int index, RunState& run)
  : Partition(device, index, run)
  , context_(Context::of(device.gpu()))
{
  const DeviceGuard guard(gpu());
  std::generate(streams_.begin(), streams_.end(), [&] { return context_.takeStream(); });
}

void CudaPartition::copy(
  Stream stream, void* to, int toGpu, const void* from, int fromGpu, Index bytes)
{
  if (toGpu == noGpu || fromGpu == noGpu)
  {
    faults.transferredBytes += bytes;
    const cudaMemcpyKind kind = toGpu == noGpu ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    enqueue(stream, toGpu == noGpu ? "downloading" : "uploading",
      [&](cudaStream_t on) { return cudaMemcpyAsync(to, from, bytes, kind, on); });
  }
  else if (recording)
  {
    addCopyNodes(stream, to, from, fromGpu, bytes);
  }
  else
  {
    enqueue(stream, "copying between partitions",
      [&](cudaStream_t on) { return cudaMemcpyPeerAsync(to, toGpu, from, fromGpu, bytes, on); });
  }
}

Event CudaPartition::record(Stream stream)
{
  if (recording)
  {
    return std::make_shared<Recording::Nodes>(tailOf(stream));
  }
  const DeviceGuard guard(gpu());
  Event event = context_.takeEvent();
  check(
    cudaEventRecord(static_cast<cudaEvent_t>(event.get()), handleOf(stream)), "recording an event");
  return event;
}

void CudaPartition::wait(Stream stream, const Event& event)
{
  if (recording)
  {
    Recording::Nodes& tail = tailOf(stream);
    const auto& nodes = *static_cast<const Recording::Nodes*>(event.get());
    std::copy_if(nodes.begin(), nodes.end(), std::back_inserter(tail),
      [&](cudaGraphNode_t node) { return std::count(tail.begin(), tail.end(), node) == 0; });
    return;
  }
  const DeviceGuard guard(gpu());
  check(cudaStreamWaitEvent(handleOf(stream), static_cast<cudaEvent_t>(event.get())),
    "ordering two streams");
}

void CudaPartition::waitFor(const ArrayView& values)
{
  const auto [ordinal, stream] = values.location;
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, values.data), "asking about an array");
  if (found.type == cudaMemoryTypeUnregistered || found.device != ordinal)
  {
    throw BadInput(text("An array's location says GPU ", ordinal, ", but it does not lie there."));
  }
  const DeviceGuard guard(ordinal);
  const Event written = Context::of(ordinal).takeEvent();
  check(cudaEventRecord(static_cast<cudaEvent_t>(written.get()), static_cast<cudaStream_t>(stream)),
    "waiting for the caller's stream");
  wait(Stream::Compute, written);
}

void CudaPartition::finish(const Event& event)
{
  const DeviceGuard guard(gpu());
  check(cudaEventSynchronize(static_cast<cudaEvent_t>(event.get())), "waiting for the GPU");
}

void CudaPartition::finish(Stream stream)
{
  const DeviceGuard guard(gpu());
  check(cudaStreamSynchronize(handleOf(stream)), "waiting for the GPU");
}

void CudaPartition::drain() noexcept
{
  cleanUp(gpu(),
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
  // An allocation is no part of a graph, which is launched later in the same stream.
  const std::shared_ptr<void> resume(
    std::exchange(recording, nullptr), [&](Recording* paused) { recording = paused; });
  const DeviceGuard guard(gpu());
  injectFaults(Stream::Compute);
  auto memory = context_.allocate(bytes, streams_[static_cast<std::size_t>(Stream::Compute)]);
  if (resume)
  {
    // compute-sanitizer checks a graph's copies at its launch, before its kernels have written.
    fillBytes(memory.get(), 0, bytes);
  }
  return junked(std::move(memory), bytes);
}

void CudaPartition::fillBytes(void* to, int byte, Index bytes)
{
  enqueue(Stream::Compute, "filling memory",
    [&](cudaStream_t on) { return cudaMemsetAsync(to, byte, bytes, on); });
}

void CudaPartition::injectFaults(Stream stream)
{
  if (recording)
  {
    throw InternalError(
      "A graph cannot hold this work. This is a fault in Halvix: please report it.");
  }
  FaultInjection::OfRun& ofRun = run().faults;
  ofRun.countDeviceOperation();
  if (const int microseconds = ofRun.stress() ? ofRun.nextDelayMicroseconds() : 0)
  {
    delay(handleOf(stream), microseconds);
  }
}

} // namespace halvix::cuda
