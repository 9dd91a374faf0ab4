// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/CudaPartition.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <oneapi/tbb/concurrent_queue.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace halvix::cuda
{
namespace
{

// Smaller chunks queue up in the driver, and larger ones leave PCIe idle as an upload starts.
constexpr Index slotBytes = 2 * MiB;
constexpr Index slotCount = 24;

// Enough to saturate PCIe. More threads only compete with the transfer for memory bandwidth.
constexpr int mostCopyingThreads = 12;

// An upload to several arrays converts its data, which is slower than copying.
constexpr int mostConvertingThreads = 20;

struct Slot
{
  std::byte* memory = nullptr;
  cudaEvent_t copied = nullptr;
};

/// One GPU's page-locked staging buffers, which all partitions and filters reuse in FIFO order.
class Ring
{
public:
  explicit Ring(int ordinal)
    : memory_(acquireHostMemory(slotCount * slotBytes, Pages::Locked))
  {
    const DeviceGuard guard(ordinal);
    for (Index index = 0; index < slotCount; ++index)
    {
      Slot slot{ static_cast<std::byte*>(memory_.get()) + index * slotBytes };
      check(cudaEventCreateWithFlags(&slot.copied, cudaEventDisableTiming), "creating an event");
      slots_.push(slot);
    }
  }

  /// Rings are never destroyed, since no CUDA call may follow the end of main().
  static Ring& of(int ordinal)
  {
    static std::mutex mutex;
    static auto* const rings = new std::map<int, std::unique_ptr<Ring>>();
    std::unique_lock lock(mutex);
    if (!(*rings)[ordinal])
    {
      // The constructor runs a TBB loop, in which this thread may steal an upload that locks too.
      lock.unlock();
      auto made = std::make_unique<Ring>(ordinal);
      lock.lock();
      if (!(*rings)[ordinal])
      {
        (*rings)[ordinal] = std::move(made);
      }
    }
    return *(*rings)[ordinal];
  }

  template <class Use>
  void withSlot(const Use& use)
  {
    Slot slot;
    slots_.pop(slot);
    const std::shared_ptr<void> putBack(nullptr, [&](void* /*unused*/) { slots_.push(slot); });
    check(cudaEventSynchronize(slot.copied), "uploading");
    use(slot);
  }

private:
  std::shared_ptr<void> memory_;
  tbb::concurrent_bounded_queue<Slot> slots_;
};

} // namespace

void CudaPartition::stageThroughRing(const StagedUpload& upload, double progress)
{
  Ring& ring = Ring::of(gpu());
  Index elementBytes = 0;
  for (const StagedUpload::Target& target : upload.targets)
  {
    elementBytes += target.elementBytes;
  }
  const int threads = upload.targets.size() > 1 ? mostConvertingThreads : mostCopyingThreads;
  // A short upload uses smaller chunks, so that all threads still take part.
  const Index chunkBytes =
    std::clamp(upload.count * elementBytes / (Index{ 4 } * threads), 512 * KiB, slotBytes);
  if (elementBytes > slotBytes)
  {
    throw OutOfDeviceMemory(text("One sample has ", elementBytes, " bytes, and a GPU takes ",
      slotBytes, " at most. Split the array's components, or set Backend to CPU."));
  }
  const Index fitting = std::max<Index>(1, chunkBytes / elementBytes);
  const Index chunk =
    fitting < StagedUpload::alignment ? fitting : fitting - fitting % StagedUpload::alignment;
  std::atomic<Index> next{ 0 };
  parallelFor(std::min<Index>(divideUp(upload.count, chunk), threads), 1,
    [&](Index /*begin*/, Index /*end*/)
    {
      const DeviceGuard guard(gpu());
      for (Index begin = next.fetch_add(chunk); begin < upload.count; begin = next.fetch_add(chunk))
      {
        const Index end = std::min(begin + chunk, upload.count);
        run().progress->advance(
          progress * static_cast<double>(end - begin) / static_cast<double>(upload.count));
        ring.withSlot(
          [&](const Slot& slot)
          {
            std::vector<void*> staged;
            std::byte* place = slot.memory;
            for (const StagedUpload::Target& target : upload.targets)
            {
              staged.push_back(std::exchange(place, place + chunk * target.elementBytes));
            }
            upload.write(begin, end, staged);
            for (std::size_t index = 0; index < staged.size(); ++index)
            {
              const auto& [address, bytes] = upload.targets[index];
              copyFromHost(Stream::Upload, static_cast<std::byte*>(address) + begin * bytes,
                staged[index], (end - begin) * bytes);
            }
            check(cudaEventRecord(slot.copied, handleOf(Stream::Upload)), "uploading");
          });
      }
    });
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
  try
  {
    stageThroughRing(upload, progress);
    wait(Stream::Compute, record(Stream::Upload));
  }
  catch (...)
  {
    // The caller frees the target on Compute, which does not wait for the pending copies.
    drain();
    throw;
  }
}

} // namespace halvix::cuda
