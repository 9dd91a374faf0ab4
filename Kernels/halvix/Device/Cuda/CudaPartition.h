// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Cuda/Process.h"
#include "halvix/Device/Partition.h"

#include <array>
#include <map>

namespace halvix::cuda
{

class Context;

/// A CUDA graph under construction. It is built node by node, since a stream capture would make a
/// device-wide synchronisation on any thread of the application fail.
struct Recording
{
  using Nodes = std::vector<cudaGraphNode_t>;

  cudaGraph_t graph = nullptr;

  /// For each partition and stream, the nodes that its next node must follow.
  std::vector<std::array<Nodes, 3>> tails;

  /// Page-locked memory for the copies that pass through the host, by their partition, stream,
  /// source and size. A stream's copies follow each other, so those that are alike share it.
  std::map<std::tuple<int, Stream, const void*, Index>, std::shared_ptr<void>> staging;
};

class CudaPartition final : public Partition
{
public:
  CudaPartition(Device& device, int index, RunState& run);

  /// Queues work on a stream: selects the GPU, injects the test faults, and checks the status that
  /// `call(stream)` returns. Such work cannot be part of a graph.
  template <class Call>
  void enqueue(Stream stream, const char* doing, const Call& call)
  {
    const DeviceGuard guard(gpu());
    injectFaults(stream);
    check(call(handleOf(stream)), doing);
  }

  /// Queues a kernel on Compute, or adds it to the graph.
  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), Index blocks, int threads, Index sharedBytes,
    std::common_type_t<Parameters>... arguments)
  {
    std::array<void*, sizeof...(Parameters)> addresses{ &arguments... };
    const cudaKernelNodeParams call{ reinterpret_cast<void*>(kernel), dim3(blocks), dim3(threads),
      static_cast<unsigned>(sharedBytes), addresses.data(), nullptr };
    if (recording)
    {
      addNode(Stream::Compute, gpu(),
        [&](cudaGraphNode_t* node, const Recording::Nodes& after) {
          return cudaGraphAddKernelNode(node, recording->graph, after.data(), after.size(), &call);
        });
      return;
    }
    enqueue(Stream::Compute, "launching a kernel",
      [&](cudaStream_t on)
      {
        return cudaLaunchKernel(
          call.func, call.gridDim, call.blockDim, call.kernelParams, call.sharedMemBytes, on);
      });
  }

  void fill(const StagedUpload& upload, double progress) override;
  [[nodiscard]] void* computeStream() const override { return handleOf(Stream::Compute); }
  void copy(
    Stream stream, void* to, int toGpu, const void* from, int fromGpu, Index bytes) override;
  Event record(Stream stream) override;
  void wait(Stream stream, const Event& event) override;
  void finish(const Event& event) override;
  void finish(Stream stream) override;
  void drain() noexcept override;

  /// While this is set, launches, copies between partitions and waits go into the graph.
  Recording* recording = nullptr;

private:
  std::shared_ptr<void> allocateBytes(Index bytes) override;
  void fillBytes(void* to, int byte, Index bytes) override;
  void waitFor(const ArrayView& values) override;
  void convertOnGpu(const ArrayView& values, ScalarType type, void* to) override;

  [[nodiscard]] cudaStream_t handleOf(Stream stream) const
  {
    return streams_.at(static_cast<std::size_t>(stream)).get();
  }

  [[nodiscard]] Recording::Nodes& tailOf(Stream stream) const
  {
    return recording->tails[index()].at(static_cast<std::size_t>(stream));
  }

  /// The node runs on the GPU `ordinal`.
  HALVIX_EXPORT void addNode(Stream stream, int ordinal,
    const std::function<cudaError_t(cudaGraphNode_t*, const Recording::Nodes&)>& add);
  void addCopyNodes(Stream stream, void* to, const void* from, int fromGpu, Index bytes);

  /// Calls `upload.write` chunk by chunk, on several threads, to fill a ring of page-locked
  /// buffers. The driver's own staging uses one thread, and is several times slower.
  void stageThroughRing(const StagedUpload& upload, double progress);
  HALVIX_EXPORT void injectFaults(Stream stream);

  Context& context_;
  std::array<std::shared_ptr<CUstream_st>, 3> streams_;
};

} // namespace halvix::cuda
