// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Device.h"

#include <cuda_runtime_api.h>

namespace halvix::cuda
{

/// A GPU with a private stream-ordered pool, which leaves the process's default pool alone.
class CudaDevice final : public Device
{
public:
  CudaDevice(int ordinal, Index memoryLimit, int processesPerGpu);
  ~CudaDevice() override;
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool isHost() const override { return false; }
  [[nodiscard]] Index budget() const override;
  std::unique_ptr<Partition> makePartition(int index, RunState& run) override;

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] Index totalBytes() const { return totalBytes_; }
  [[nodiscard]] cudaMemPool_t pool() const { return pool_; }

  /// Gives `reader` peer access to this pool, if the hardware allows it. Otherwise copies between
  /// the two GPUs still work, through the host.
  void grantPeerAccess(const CudaDevice& reader) const;

private:
  void trimPool() override;

  int ordinal_;
  int processesPerGpu_;
  Index totalBytes_ = 0;
  std::string name_;
  cudaMemPool_t pool_ = nullptr;
};

} // namespace halvix::cuda
