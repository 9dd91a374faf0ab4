// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/Context.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Process.h"

#include <limits>
#include <map>

namespace halvix::cuda
{
namespace
{

template <class Handle>
auto recycled(
  tbb::concurrent_queue<Handle>& idle, cudaError_t (*create)(Handle*, unsigned), unsigned flags)
{
  Handle handle = nullptr;
  if (!idle.try_pop(handle))
  {
    check(create(&handle, flags), "creating a stream or an event");
  }
  return std::shared_ptr<std::remove_pointer_t<Handle>>(
    handle, [&idle](Handle done) { idle.push(done); });
}

} // namespace

Context& Context::of(int ordinal)
{
  static std::mutex mutex;
  static auto* const contexts = new std::map<int, Context*>();
  const std::lock_guard lock(mutex);
  Context*& context = (*contexts)[ordinal];
  context = context ? context : new Context(ordinal);
  return *context;
}

Context::Context(int gpu)
  : ordinal(gpu)
{
  const DeviceGuard guard(ordinal);
  noteStarted(ordinal);

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "asking about a GPU");
  name = text("GPU ", ordinal, ": ", &properties.name[0]);
  totalBytes = static_cast<Index>(properties.totalGlobalMem);
  if (properties.major < 7)
  {
    throw DeviceUnusable(name +
      " is older than Volta, which Halvix needs. Choose another GPU, or set Backend to CPU.");
  }
  if (!properties.memoryPoolsSupported)
  {
    throw DeviceUnusable(
      name + " has no stream-ordered memory pools. Choose another GPU, or set Backend to CPU.");
  }
  requireCodeForCurrentDevice();

  cudaMemPoolProps wanted{};
  wanted.allocType = cudaMemAllocationTypePinned;
  wanted.location = { cudaMemLocationTypeDevice, ordinal };
  check(cudaMemPoolCreate(&pool, &wanted), "creating a memory pool");
}

std::shared_ptr<CUstream_st> Context::takeStream()
{
  return recycled(idleStreams_, cudaStreamCreateWithFlags, cudaStreamNonBlocking);
}

Event Context::takeEvent()
{
  return recycled(idleEvents_, cudaEventCreateWithFlags, cudaEventDisableTiming);
}

std::shared_ptr<void> Context::allocate(
  Index bytes, const std::shared_ptr<CUstream_st>& stream) const
{
  void* memory = nullptr;
  // Fail early, since the pool would reserve all free memory before it failed.
  const cudaError_t status = bytes > totalBytes
    ? cudaErrorMemoryAllocation
    : cudaMallocFromPoolAsync(&memory, bytes, pool, stream.get());
  if (status == cudaErrorMemoryAllocation)
  {
    cudaGetLastError();
    throw OutOfDeviceMemory(text(name, " has no room for ", mebibytes(bytes),
      " more. Close other programs on it, or set a MemoryLimit."));
  }
  check(status, "allocating");
  return { memory,
    [this, stream](void* done) { cleanUp(ordinal, [&] { cudaFreeAsync(done, stream.get()); }); } };
}

void Context::addUsers(int change)
{
  const std::lock_guard lock(mutex_);
  // Beyond this threshold, a pool gives its idle memory back at every synchronisation.
  std::uint64_t kept = (users_ += change) > 0 ? std::numeric_limits<std::uint64_t>::max() : 0;
  cleanUp(ordinal, [&] { cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept); });
}

void Context::trim()
{
  // A shared upload is freed in its maker's stream, and counts as in use until that is waited for.
  cudaStream_t stream = nullptr;
  for (auto left = idleStreams_.unsafe_size(); left > 0 && idleStreams_.try_pop(stream); --left)
  {
    cudaStreamSynchronize(stream);
    idleStreams_.push(stream);
  }
  cudaMemPoolTrimTo(pool, 0);
}

bool Context::isOpenTo(int reader) const
{
  cudaMemLocation location{ cudaMemLocationTypeDevice, reader };
  cudaMemAccessFlags granted = cudaMemAccessFlagsProtNone;
  check(cudaMemPoolGetAccess(&granted, pool, &location), "asking about peer access");
  return granted == cudaMemAccessFlagsProtReadWrite;
}

void Context::setOpenTo(int reader, bool isOpen) const
{
  const DeviceGuard guard(ordinal);
  int reachable = 0;
  check(cudaDeviceCanAccessPeer(&reachable, reader, ordinal), "asking about peer access");
  // Pools ignore cudaDeviceEnablePeerAccess, which would also change the whole process.
  const cudaMemAccessDesc access{ { cudaMemLocationTypeDevice, reader },
    isOpen ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone };
  if (reachable && isOpenTo(reader) != isOpen &&
    cudaMemPoolSetAccess(pool, &access, 1) != cudaSuccess)
  {
    cudaGetLastError();
  }
}

} // namespace halvix::cuda
