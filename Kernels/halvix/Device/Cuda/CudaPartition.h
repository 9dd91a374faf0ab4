// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Cuda/CudaDevice.h"
#include "halvix/Device/Cuda/Process.h"
#include "halvix/Device/Partition.h"

#include <array>

namespace halvix::cuda
{

class CudaPartition final : public Partition
{
public:
  CudaPartition(CudaDevice& device, int index, RunState& run);

  /// Queues work on a stream: selects the GPU, injects the test faults, and checks the status that
  /// `call(stream)` returns.
  template <class Call>
  void enqueue(Stream stream, const char* doing, const Call& call)
  {
    const DeviceGuard guard(gpu_.ordinal());
    injectFaults(stream);
    check(call(handleOf(stream)), doing);
  }

  void fill(const StagedUpload& upload, double progress) override;
  [[nodiscard]] void* computeStream() const override { return handleOf(Stream::Compute); }
  void copyToHost(Stream stream, void* to, const void* from, Index bytes) override;
  void copyFromHost(Stream stream, void* to, const void* from, Index bytes) override;
  Event record(Stream stream) override;
  void wait(Stream stream, const Event& event) override;
  void finish(const Event& event) override;
  void finish(Stream stream) override;
  void drain() noexcept override;

private:
  std::shared_ptr<void> allocateBytes(Index bytes) override;
  void fillBytes(void* to, int byte, Index bytes) override;
  void copyFromPeer(void* to, Partition& source, const void* from, Index bytes) override;

  [[nodiscard]] cudaStream_t handleOf(Stream stream) const
  {
    return streams_.at(static_cast<std::size_t>(stream)).get();
  }

  void injectFaults(Stream stream);

  CudaDevice& gpu_;
  std::array<std::shared_ptr<CUstream_st>, 3> streams_;
};

} // namespace halvix::cuda
