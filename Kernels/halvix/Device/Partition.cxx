// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Partition.h"

#include "halvix/Core/Errors.h"
#include "halvix/Core/FaultInjection.h"
#include "halvix/Device/Handover.h"

#include <utility>

namespace halvix
{

void Partition::upload(
  void* to, Index bytes, const std::vector<CopySegment>& segments, double progress)
{
  auto* const start = static_cast<std::byte*>(to);
  Index done = 0;
  const auto fillUpTo = [&](Index last)
  {
    if (last > done)
    {
      fill({ { { start + done, 1 } }, last - done,
             [&](Index begin, Index end, const std::vector<void*>& staged) {
               writeSegments(
                 segments, done + begin, done + end, static_cast<std::byte*>(staged[0]));
             } },
        progress * static_cast<double>(last - done) / static_cast<double>(bytes));
    }
    done = last;
  };
  for (auto segment = segments.begin(); run_.handedOver && segment != segments.end(); ++segment)
  {
    const std::vector<Handover::Part> parts = run_.handedOver->find(segment->values);
    if (parts.empty() || segment->type != segment->values.type)
    {
      continue;
    }
    fillUpTo(segment->firstByte);
    wait(Stream::Upload, record(Stream::Compute));
    try
    {
      for (const Handover::Part& part : parts)
      {
        copyFromPeer(
          start + std::exchange(done, done + part.bytes), *part.holder, part.address, part.bytes);
      }
      wait(Stream::Compute, record(Stream::Upload));
    }
    catch (...)
    {
      // The caller frees the target on Compute, which does not wait for the pending copies.
      drain();
      throw;
    }
    run_.tookOver = true;
    // Zero the gap now, so that the next upload's chunks start on a value boundary.
    fillUpTo(segment + 1 == segments.end() ? bytes : segment[1].firstByte);
  }
  fillUpTo(bytes);
}

std::vector<Mirror> Partition::mirror(const std::vector<ArrayView>& arrays, double progress)
{
  std::vector<CopySegment> segments;
  Index bytes = 0;
  for (const ArrayView& array : arrays)
  {
    segments.push_back({ bytes, array, array.type });
    bytes = roundUp(segments.back().endByte(), StagedUpload::alignment);
  }
  const std::shared_ptr<void> copy = allocateCharged(onHost() ? 0 : bytes);
  copy ? upload(copy.get(), bytes, segments, progress) : run_.progress->advance(progress);

  std::vector<Mirror> mirrors(arrays.size());
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    const ArrayView& array = arrays[index];
    if (array.size > 0)
    {
      void* const start = copy ? static_cast<std::byte*>(copy.get()) + segments[index].firstByte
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
      faults.bufferBytes += bytes;
    }

    ~Allocation()
    {
      device.refund(bytes);
      faults.bufferBytes -= bytes;
    }

    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
  };
  const auto allocation = std::make_shared<Allocation>(device_, bytes);
  allocation->memory = allocateBytes(bytes);
  device_.noteAllocated();
  if (run_.faults.stress())
  {
    fillBytes(allocation->memory.get(), FaultInjection::junkByte, bytes);
  }
  return { allocation, allocation->memory.get() };
}

void Partition::rejectBufferOf(const Partition& owner) const
{
  throw InternalError(text("Partition ", index_, " was handed a buffer of partition ", owner.index_,
    ". This is a fault in Halvix: please report it."));
}

} // namespace halvix
