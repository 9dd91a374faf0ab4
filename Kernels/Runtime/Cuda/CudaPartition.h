#pragma once

#include "halvix/Runtime/Cuda/CudaDevice.h"
#include "halvix/Runtime/Cuda/Process.h"
#include "halvix/Runtime/Partition.h"

#include <array>

namespace halvix::cuda
{

class CudaPartition final : public Partition
{
public:
  CudaPartition(CudaDevice& device, int index, RunState& run);

  /// The one way onto a stream: selects the GPU, applies the test switches and checks the status
  /// that `call(stream)` returns.
  template <class Call>
  void enqueue(Lane lane, const char* doing, const Call& call)
  {
    const DeviceGuard guard(gpu_.ordinal());
    provokeFaults(lane);
    check(call(stream(lane)), doing);
  }

  void fill(const Filling& filling, double progress) override;
  [[nodiscard]] void* computeStream() const override { return stream(Lane::Compute); }
  void copyToHost(Lane lane, void* to, const void* from, Index bytes) override;
  void copyFromHost(Lane lane, void* to, const void* from, Index bytes) override;
  Event record(Lane lane) override;
  void wait(Lane lane, const Event& event) override;
  void finish(const Event& event) override;
  void finish(Lane lane) override;
  void drain() noexcept override;

private:
  std::shared_ptr<void> allocateBytes(Index bytes) override;
  void fillBytes(void* to, int byte, Index bytes) override;
  void copyFromPeer(void* to, Partition& source, const void* from, Index bytes) override;

  [[nodiscard]] cudaStream_t stream(Lane lane) const
  {
    return streams_.at(static_cast<std::size_t>(lane)).get();
  }

  void provokeFaults(Lane lane);

  CudaDevice& gpu_;
  std::array<std::shared_ptr<CUstream_st>, 3> streams_;
};

} // namespace halvix::cuda
