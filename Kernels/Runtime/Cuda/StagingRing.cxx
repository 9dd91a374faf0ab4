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
    std::memcpy(to, values.data, values.size * sizeOf(values.type));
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

} // namespace

void stageThroughRing(int ordinal, const ArrayView& values, const SendPiece& send)
{
  Ring& ring = Ring::of(ordinal);
  const Index valueBytes = sizeOf(values.type);
  // A short array is cut finer, so that it too is packed by all the threads.
  const Index pieceBytes =
    std::clamp(values.size * valueBytes / (Index{ 4 } * mostPackingThreads), 512 * KiB, slotBytes);
  const Index pieceSize = pieceBytes / valueBytes;
  const Index pieces = divideUp(values.size, pieceSize);
  std::atomic<Index> nextPiece{ 0 };
  parallelFor(std::min<Index>(pieces, mostPackingThreads), 1,
    [&](Index /*begin*/, Index /*end*/)
    {
      const DeviceGuard guard(ordinal);
      for (Index piece = nextPiece++; piece < pieces; piece = nextPiece++)
      {
        const Index first = piece * pieceSize;
        const Index count = std::min(pieceSize, values.size - first);
        ring.withSlot(
          [&](const Slot& slot)
          {
            pack(values.slice(first, count), slot.memory);
            send(first * valueBytes, slot.memory, count * valueBytes, slot.copied);
          });
      }
    });
}

} // namespace halvix::cuda
