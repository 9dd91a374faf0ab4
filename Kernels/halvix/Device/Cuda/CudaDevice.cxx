// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cache.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Cuda/Context.h"
#include "halvix/Device/Cuda/CudaPartition.h"

#include <algorithm>

namespace halvix::cuda
{
namespace
{

class CudaDevice final : public Device
{
public:
  CudaDevice(int ordinal, Index memoryLimit, int processesPerGpu)
    : Device(ordinal, memoryLimit)
    , context_(Context::of(ordinal))
    , processesPerGpu_(processesPerGpu)
  {
    context_.addUsers(1);
  }

  ~CudaDevice() override { context_.addUsers(-1); }

  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;

  [[nodiscard]] std::string name() const override { return context_.name; }

  [[nodiscard]] Index budget() const override
  {
    const auto poolBytes = [&](cudaMemPoolAttr which)
    {
      std::uint64_t bytes = 0;
      check(cudaMemPoolGetAttribute(context_.pool, which, &bytes), "asking about the memory pool");
      return static_cast<Index>(bytes);
    };
    const DeviceGuard guard(gpu());
    const Index available = freeBytes(gpu()) / processesPerGpu_ + heldBytes() +
      poolBytes(cudaMemPoolAttrReservedMemCurrent) - poolBytes(cudaMemPoolAttrUsedMemCurrent) +
      cache::evictableBytes(gpu());
    // The margin is for the pool's allocation granularity, and for ParaView's rendering on this
    // GPU.
    const Index usable = std::max<Index>(0, available - std::max(available / 16, 64 * MiB));
    return limit() > 0 ? std::min(limit(), usable) : usable;
  }

  [[nodiscard]] Index roomInCache() const override
  {
    const Index onCard = context_.totalBytes / processesPerGpu_ / 8 - cache::evictableBytes(gpu());
    return limit() > 0 ? std::min(onCard, (limit() - heldBytes()) / 8) : onCard;
  }

  std::unique_ptr<Partition> makePartition(int index, RunState& run) override
  {
    return std::make_unique<CudaPartition>(*this, index, run);
  }

private:
  void trimPool() override
  {
    cleanUp(gpu(), [&] { context_.trim(); });
  }

  Context& context_;
  int processesPerGpu_;
};

} // namespace

std::vector<std::shared_ptr<Device>> makeDevices(
  const std::vector<int>& ordinals, Index memoryLimit, int processesPerGpu, bool copiesDirectly)
{
  deviceCount();
  std::vector<std::shared_ptr<Device>> devices;
  devices.reserve(ordinals.size());
  for (const int ordinal : ordinals)
  {
    devices.push_back(std::make_shared<CudaDevice>(ordinal, memoryLimit, processesPerGpu));
    for (const int reader : ordinals)
    {
      Context::of(ordinal).setOpenTo(reader, copiesDirectly || reader == ordinal);
    }
  }
  return devices;
}

std::shared_ptr<void> allocateOn(const Location& location, Index bytes)
{
  deviceCount();
  const DeviceGuard guard(location.gpu);
  auto* const stream = static_cast<cudaStream_t>(location.stream);
  std::shared_ptr<void> memory =
    Context::of(location.gpu).allocate(bytes, { std::shared_ptr<void>(), stream });
  check(cudaStreamSynchronize(stream), "waiting for the caller's stream");
  return memory;
}

void copyAndWait(const Location& location, void* to, const void* from, Index bytes)
{
  deviceCount();
  const DeviceGuard guard(location.gpu);
  auto* const stream = static_cast<cudaStream_t>(location.stream);
  faults.transferredBytes += bytes;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying an array");
  check(cudaStreamSynchronize(stream), "copying an array");
}

} // namespace halvix::cuda
