#include "halvix/Runtime/Partition.h"

#include "halvix/Runtime/Errors.h"
#include "halvix/Runtime/Memory/Handover.h"
#include "halvix/Runtime/TestHooks.h"

#include <utility>

namespace halvix
{

void Partition::upload(
  void* to, Index bytes, const std::vector<Stretch>& stretches, double progress)
{
  auto* const start = static_cast<std::byte*>(to);
  Index done = 0;
  const auto fillUpTo = [&](Index last)
  {
    if (last > done)
    {
      fill({ { { start + done, 1 } }, last - done,
             [&](Index begin, Index end, const std::vector<void*>& staged) {
               writeStretches(
                 stretches, done + begin, done + end, static_cast<std::byte*>(staged[0]));
             } },
        progress * static_cast<double>(last - done) / static_cast<double>(bytes));
    }
    done = last;
  };
  for (auto stretch = stretches.begin(); run_.handedOver && stretch != stretches.end(); ++stretch)
  {
    const std::vector<Handover::Part> parts = run_.handedOver->find(stretch->values);
    if (parts.empty() || stretch->type != stretch->values.type)
    {
      continue;
    }
    fillUpTo(stretch->firstByte);
    wait(Lane::Upload, record(Lane::Compute));
    try
    {
      for (const Handover::Part& part : parts)
      {
        copyFromPeer(
          start + std::exchange(done, done + part.bytes), *part.holder, part.address, part.bytes);
      }
      wait(Lane::Compute, record(Lane::Upload));
    }
    catch (...)
    {
      // The caller frees the memory on Compute, which knows nothing of the copies under way.
      drain();
      throw;
    }
    run_.tookOver = true;
    // The next fill then starts at a whole value.
    fillUpTo(stretch + 1 == stretches.end() ? bytes : stretch[1].firstByte);
  }
  fillUpTo(bytes);
}

std::vector<Mirror> Partition::mirror(const std::vector<ArrayView>& arrays, double progress)
{
  std::vector<Stretch> stretches;
  Index bytes = 0;
  for (const ArrayView& array : arrays)
  {
    stretches.push_back({ bytes, array, array.type });
    bytes = roundUp(stretches.back().endByte(), Filling::alignment);
  }
  const std::shared_ptr<void> copy = allocateCharged(onHost() ? 0 : bytes);
  copy ? upload(copy.get(), bytes, stretches, progress) : run_.progress->advance(progress);

  std::vector<Mirror> mirrors(arrays.size());
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    const ArrayView& array = arrays[index];
    if (array.size > 0)
    {
      void* const start = copy ? static_cast<std::byte*>(copy.get()) + stretches[index].firstByte
                               : const_cast<void*>(array.data);
      mirrors[index] = { { this, { copy, start }, array.packedBytes() }, array.type,
        copy ? 1 : array.stride };
    }
  }
  return mirrors;
}

std::shared_ptr<void> Partition::allocateCharged(Index bytes)
{
  if (bytes == 0)
  {
    return nullptr;
  }
  struct Allocation
  {
    Device& device;
    Index bytes;
    std::shared_ptr<void> memory;

    Allocation(Device& chargedDevice, Index chargedBytes)
      : device(chargedDevice)
      , bytes(chargedBytes)
    {
      device.charge(bytes);
      hooks::bufferBytes += bytes;
    }

    ~Allocation()
    {
      device.refund(bytes);
      hooks::bufferBytes -= bytes;
    }

    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
  };
  const auto allocation = std::make_shared<Allocation>(device_, bytes);
  allocation->memory = allocateBytes(bytes);
  device_.noteAllocated();
  if (run_.switches.stress())
  {
    fillBytes(allocation->memory.get(), junkByte, bytes);
  }
  return { allocation, allocation->memory.get() };
}

void Partition::rejectBufferOf(const Partition& owner) const
{
  throw InternalError(text("Partition ", index_, " was handed a buffer of partition ", owner.index_,
    ". This is a fault in Halvix: please report it."));
}

} // namespace halvix
