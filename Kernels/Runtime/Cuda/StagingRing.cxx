#include "halvix/Runtime/Cuda/StagingRing.h"

#include "halvix/Runtime/Cuda/Process.h"
#include "halvix/Runtime/HostPool.h"
#include "halvix/Runtime/Parallel.h"

#include <oneapi/tbb/concurrent_queue.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

namespace halvix::cuda
{
namespace
{

// Smaller pieces queue up in the driver, and larger ones leave the link idle at each start.
constexpr Index slotBytes = 2 * MiB;
constexpr Index slotCount = 24;

// Enough to fill the link. More only compete with it for the host's memory.
constexpr int mostPackingThreads = 12;

struct Slot
{
  std::byte* memory = nullptr;
  cudaEvent_t copied = nullptr;
};

/// One GPU's buffers, shared by all its partitions and filters. The longest unused comes first.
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

  /// Rings last as long as the process: no CUDA call may follow main.
  static Ring& of(int ordinal)
  {
    static std::mutex mutex;
    static auto* const rings = new std::map<int, std::unique_ptr<Ring>>();
    std::unique_lock lock(mutex);
    if (!(*rings)[ordinal])
    {
      // Unlocked, since it runs a parallel loop, whose thread may take up another upload.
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

void pack(const ArrayView& values, std::byte* to)
{
  if (values.stride == 1)
  {
    std::memcpy(to, values.data, values.packedBytes());
    return;
  }
  withScalarType(values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      for (Index index = 0; index < values.size; ++index)
      {
        reinterpret_cast<T*>(to)[index] = static_cast<const T*>(values.data)[index * values.stride];
      }
    });
}

/// The bytes [begin, end) of a packing, which are multiples of its alignment.
void packRange(const Packing& packing, Index begin, Index end, std::byte* to)
{
  const std::vector<Index>& offsets = packing.offsets;
  for (auto index = std::upper_bound(offsets.begin(), offsets.end(), begin) - offsets.begin() - 1;
       offsets[index] < end; ++index)
  {
    const ArrayView& array = packing.arrays[index];
    const Index from = std::max(begin, offsets[index]);
    const Index bytes = std::min(end, offsets[index] + array.packedBytes()) - from;
    if (bytes > 0)
    {
      const Index valueBytes = sizeOf(array.type);
      pack(
        array.slice((from - offsets[index]) / valueBytes, bytes / valueBytes), to + (from - begin));
    }
  }
}

} // namespace

void stageThroughRing(int ordinal, const Packing& packing, const SendPiece& send)
{
  Ring& ring = Ring::of(ordinal);
  const Index total = packing.offsets.back();
  // A short upload is cut finer, so that it too is packed by all the threads.
  const Index pieceBytes = std::clamp(
    roundUp(total / (Index{ 4 } * mostPackingThreads), Packing::alignment), 512 * KiB, slotBytes);
  std::atomic<Index> next{ 0 };
  parallelFor(std::min<Index>(divideUp(total, pieceBytes), mostPackingThreads), 1,
    [&](Index /*begin*/, Index /*end*/)
    {
      const DeviceGuard guard(ordinal);
      for (Index begin = next.fetch_add(pieceBytes); begin < total;
           begin = next.fetch_add(pieceBytes))
      {
        const Index end = std::min(begin + pieceBytes, total);
        ring.withSlot(
          [&](const Slot& slot)
          {
            packRange(packing, begin, end, slot.memory);
            send(begin, slot.memory, end - begin, slot.copied);
          });
      }
    });
}

} // namespace halvix::cuda
