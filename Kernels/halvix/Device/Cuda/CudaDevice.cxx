// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/CudaDevice.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Cuda/CudaPartition.h"
#include "halvix/Device/Cuda/Probes.h"
#include "halvix/Device/Cuda/Process.h"

#include <algorithm>
#include <limits>

namespace halvix::cuda
{

CudaDevice::CudaDevice(int ordinal, Index memoryLimit, int processesPerGpu)
  : Device(memoryLimit)
  , ordinal_(ordinal)
  , processesPerGpu_(processesPerGpu)
{
  const DeviceGuard guard(ordinal);
  noteStarted(ordinal);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "asking about a GPU");
  name_ = text("GPU ", ordinal, ": ", &properties.name[0]);
  totalBytes_ = static_cast<Index>(properties.totalGlobalMem);
  if (properties.major < 7)
  {
    throw DeviceUnusable(name_ +
      " is older than Volta, which Halvix needs. Choose another GPU, or set Backend to CPU.");
  }
  if (!properties.memoryPoolsSupported)
  {
    throw DeviceUnusable(
      name_ + " has no stream-ordered memory pools. Choose another GPU, or set Backend to CPU.");
  }
  requireCodeForCurrentDevice();

  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location = { cudaMemLocationTypeDevice, ordinal };
  check(cudaMemPoolCreate(&pool_, &pool), "creating a memory pool");
  // By default a pool gives its memory back at every synchronisation.
  auto keepAll = std::numeric_limits<std::uint64_t>::max();
  cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keepAll);
}

CudaDevice::~CudaDevice()
{
  cleanUp(ordinal_,
    [&]
    {
      // Revoke peer access, since some drivers pass it on to the next pool that is created.
      for (int peer = 0; peer < deviceCount(); ++peer)
      {
        cudaMemAccessDesc access{ { cudaMemLocationTypeDevice, peer }, cudaMemAccessFlagsProtNone };
        cudaMemAccessFlags granted = access.flags;
        cudaMemPoolGetAccess(&granted, pool_, &access.location);
        if (peer != ordinal_ && granted != access.flags)
        {
          cudaMemPoolSetAccess(pool_, &access, 1);
        }
      }
      cudaMemPoolDestroy(pool_);
    });
}

Index CudaDevice::budget() const
{
  const DeviceGuard guard(ordinal_);
  std::uint64_t pooled = 0;
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &pooled),
    "asking about the memory pool");
  // The margin is for the pool's allocation granularity, and for ParaView's rendering on this GPU.
  const auto available = freeBytes(ordinal_) / processesPerGpu_ + static_cast<Index>(pooled);
  const Index usable = std::max<Index>(0, available - std::max(available / 16, 64 * MiB));
  return limit() > 0 ? std::min(limit(), usable) : usable;
}

std::unique_ptr<Partition> CudaDevice::makePartition(int index, RunState& run)
{
  return std::make_unique<CudaPartition>(*this, index, run);
}

void CudaDevice::trimPool()
{
  cleanUp(ordinal_, [&] { cudaMemPoolTrimTo(pool_, 0); });
}

void CudaDevice::grantPeerAccess(const CudaDevice& reader) const
{
  const DeviceGuard guard(ordinal_);
  int reachable = 0;
  check(cudaDeviceCanAccessPeer(&reachable, reader.ordinal_, ordinal_), "asking about peer access");
  if (reachable)
  {
    // Pools ignore cudaDeviceEnablePeerAccess, which would also change the whole process.
    const cudaMemAccessDesc access{ { cudaMemLocationTypeDevice, reader.ordinal_ },
      cudaMemAccessFlagsProtReadWrite };
    if (cudaMemPoolSetAccess(pool_, &access, 1) != cudaSuccess)
    {
      cudaGetLastError();
    }
  }
}

std::vector<std::unique_ptr<Device>> makeDevices(
  const std::vector<int>& ordinals, Index memoryLimit, int processesPerGpu, bool copiesDirectly)
{
  deviceCount();
  std::vector<std::unique_ptr<Device>> devices;
  for (const int ordinal : ordinals)
  {
    auto device = std::make_unique<CudaDevice>(ordinal, memoryLimit, processesPerGpu);
    for (std::size_t earlier = 0; copiesDirectly && earlier < devices.size(); ++earlier)
    {
      const auto& peer = static_cast<const CudaDevice&>(*devices[earlier]);
      device->grantPeerAccess(peer);
      peer.grantPeerAccess(*device);
    }
    devices.push_back(std::move(device));
  }
  return devices;
}

} // namespace halvix::cuda
