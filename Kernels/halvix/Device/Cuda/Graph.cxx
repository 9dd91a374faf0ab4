// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Cuda/Context.h"
#include "halvix/Device/Cuda/CudaPartition.h"
#include "halvix/Device/HostPool.h"

#include <algorithm>

namespace halvix::cuda
{

void CudaPartition::addNode(Stream stream, int ordinal,
  const std::function<cudaError_t(cudaGraphNode_t*, const Recording::Nodes&)>& add)
{
  const DeviceGuard guard(ordinal);
  Recording::Nodes& tail = tailOf(stream);
  cudaGraphNode_t node = nullptr;
  check(add(&node, tail), "building a graph");
  tail.assign(1, node);
}

void CudaPartition::addCopyNodes(
  Stream stream, void* to, const void* from, int fromGpu, Index bytes)
{
  const auto addCopy = [&](int ordinal, void* target, const void* source, cudaMemcpyKind kind)
  {
    addNode(stream, ordinal,
      [&](cudaGraphNode_t* node, const Recording::Nodes& after)
      {
        return cudaGraphAddMemcpyNode1D(
          node, recording->graph, after.data(), after.size(), target, source, bytes, kind);
      });
  };
  // A graph has no node for cudaMemcpyPeerAsync, which would pass through the host by itself.
  const bool isOpen = fromGpu == gpu() ? canAddress(fromGpu) : Context::of(fromGpu).isOpenTo(gpu());
  if (isOpen && !faults.losesDirectCopies)
  {
    addCopy(gpu(), to, from, cudaMemcpyDeviceToDevice);
    return;
  }
  std::shared_ptr<void>& staged = recording->staging[{ index(), stream, from, bytes }];
  staged = staged ? staged : acquireHostMemory(bytes, Pages::Locked);
  addCopy(fromGpu, staged.get(), from, cudaMemcpyDeviceToHost);
  addCopy(gpu(), to, staged.get(), cudaMemcpyHostToDevice);
}

std::function<void(Index)> recordGraph(
  const std::vector<std::unique_ptr<Partition>>& partitions, const std::function<void()>& work)
{
  auto& first = static_cast<CudaPartition&>(*partitions.front());
  const auto setRecording = [&](Recording* recording)
  {
    for (const auto& partition : partitions)
    {
      static_cast<CudaPartition&>(*partition).recording = recording;
    }
  };
  const DeviceGuard guard(first.gpu());
  Recording recording{ nullptr, decltype(Recording::tails)(partitions.size()), {} };
  check(cudaGraphCreate(&recording.graph, 0), "building a graph");
  const std::shared_ptr<CUgraph_st> graph(recording.graph,
    [&](cudaGraph_t done)
    {
      setRecording(nullptr);
      cudaGraphDestroy(done);
    });
  setRecording(&recording);
  work();

  // Updating the last run's graph would be quicker, but CUPTI 13.0 then crashes a profiled process.
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiateWithFlags(&instance, graph.get(), 0), "building a graph");
  const std::shared_ptr<CUgraphExec_st> executable(instance,
    [&first, staging = std::move(recording.staging)](cudaGraphExec_t done)
    {
      if (!staging.empty())
      {
        first.drain();
      }
      cleanUp(first.gpu(), [&] { cudaGraphExecDestroy(done); });
    });
  return [&partitions, &first, executable](Index times)
  {
    // The graph runs in the first partition's stream, between the others' earlier and later work.
    std::for_each(partitions.begin() + 1, partitions.end(),
      [&](const auto& other) { first.wait(Stream::Compute, other->record(Stream::Compute)); });
    try
    {
      for (Index time = 0; time < times; ++time)
      {
        first.enqueue(Stream::Compute, "launching a graph",
          [&](cudaStream_t on) { return cudaGraphLaunch(executable.get(), on); });
      }
    }
    catch (...)
    {
      // The others free their buffers without waiting for the first's stream.
      first.drain();
      throw;
    }
    const Event done = first.record(Stream::Compute);
    std::for_each(partitions.begin() + 1, partitions.end(),
      [&](const auto& other) { other->wait(Stream::Compute, done); });
  };
}

} // namespace halvix::cuda
