// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Partition.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cache.h"

namespace halvix
{

std::vector<cache::Entry> Partition::findInCache(const ArrayView& values) const
{
  ArrayView sought = values;
  sought.version = run_.sharesUploads ? values.version : 0;
  return onHost() ? std::vector<cache::Entry>() : cache::find(run_.cacheScope, sought);
}

void Partition::borrow(const cache::Entry& entry)
{
  // The memory is freed in its owner's stream, which does not wait for this partition's work.
  borrowed_.push_back(entry.copy.memory);
  if (entry.ready)
  {
    wait(Stream::Compute, entry.ready);
  }
  run_.tookOver = true;
}

void Partition::endRun() noexcept
{
  if (!borrowed_.empty())
  {
    drain();
    borrowed_.clear();
  }
}

void Partition::copyFromGpu(ArrayView values, ScalarType type, void* to)
{
  if (values.type == type && values.stride == 1)
  {
    copy(Stream::Compute, to, gpu(), values.data, values.location.gpu, values.packedBytes());
    return;
  }
  const Buffer<std::byte> near =
    allocate<std::byte>(canAddress(values.location.gpu) ? 0 : values.spannedBytes());
  if (near)
  {
    copy(Stream::Compute, address(near), gpu(), values.data, values.location.gpu, near.size());
    values.data = address(near);
  }
  convertOnGpu(values, type, to);
}

void Partition::upload(
  void* to, Index bytes, const std::vector<CopySegment>& segments, double progress)
{
  auto* const start = static_cast<std::byte*>(to);
  Index done = 0;
  const auto fillUpTo = [&](Index last, const std::vector<CopySegment>& from)
  {
    if (last > done)
    {
      fill({ { { start + done, 1 } }, last - done,
             [&](Index begin, Index end, const std::vector<void*>& staged) {
               writeSegments(from, done + begin, done + end, static_cast<std::byte*>(staged[0]));
             } },
        progress * static_cast<double>(last - done) / static_cast<double>(bytes));
    }
    done = last;
  };
  for (auto segment = segments.begin(); segment != segments.end(); ++segment)
  {
    const auto& [firstByte, values, type] = *segment;
    // Many small segments go up together in less time than a copy for each would take.
    const bool isOneOfMany = segments.size() > 8 && values.packedBytes() < 64 * KiB;
    const auto parts = isOneOfMany ? std::vector<cache::Entry>() : findInCache(values);
    if (parts.empty() && !(values && values.size > 0 && values.location.onGpu()))
    {
      continue;
    }
    fillUpTo(firstByte, segments);
    for (const cache::Entry& part : parts)
    {
      borrow(part);
      copyFromGpu(
        part.copy, type, start + std::exchange(done, done + part.copy.size * sizeOf(type)));
    }
    if (onHost())
    {
      const HostView copied(values);
      fillUpTo(segment->endByte(), { { firstByte, copied, type } });
    }
    else if (parts.empty())
    {
      waitFor(values);
      copyFromGpu(values, type, start + std::exchange(done, segment->endByte()));
    }
    // Zero the gap now, so that the next upload's chunks start on a value boundary.
    fillUpTo(segment + 1 == segments.end() ? bytes : segment[1].firstByte, {});
  }
  fillUpTo(bytes, segments);
}

void Partition::passOn(
  const ArrayView& values, const std::shared_ptr<void>& copy, ScalarType type) const
{
  if (run_.cachesDownloads && !onHost() && copy && !values.location.onGpu() && values.stride == 1)
  {
    // The scope alone tells whether the caller's memory still holds these values.
    const Array host{ { copy, const_cast<void*>(values.data) }, values.type, values.size };
    cache::addOutput(run_.handover->scope, host, { copy, type, values.size, { gpu() } });
  }
}

bool Partition::canRead(const ArrayView& values) const
{
  return !onHost() && canAddress(values.location.gpu) && values.stride == 1 &&
    reinterpret_cast<std::uintptr_t>(values.data) % 16 == 0;
}

std::optional<cache::Entry> Partition::sharedUploadOf(const ArrayView& values) const
{
  // An output's copy is not shared, since the cache must be able to evict it.
  const std::vector<cache::Entry> parts = findInCache(values);
  return parts.size() == 1 && parts[0].isUpload() && canRead(parts[0].copy)
    ? std::optional(parts[0])
    : std::nullopt;
}

Index Partition::bytesInPlace(const ArrayView& values) const
{
  // A shared upload counts against the limit of each algorithm that holds it.
  return canRead(values) || (device_.limit() == 0 && sharedUploadOf(values)) ? values.packedBytes()
                                                                             : 0;
}

std::optional<Mirror> Partition::mirrorInPlace(const ArrayView& values)
{
  const auto mirrorOf = [&](const std::shared_ptr<void>& owner, const ArrayView& place)
  {
    return Mirror{ { this, { owner, const_cast<void*>(place.data) }, place.packedBytes() },
      place.type, place.stride, !owner };
  };
  if (onHost() || values.size == 0)
  {
    const HostView place(values);
    return values.size > 0 ? mirrorOf(place.copy, place) : Mirror{};
  }
  if (canRead(values))
  {
    waitFor(values);
    return mirrorOf(nullptr, values);
  }
  if (const std::optional<cache::Entry> shared = sharedUploadOf(values))
  {
    borrow(*shared);
    return mirrorOf(
      charged(values.packedBytes(), [&] { return shared->copy.memory; }), shared->copy);
  }
  return std::nullopt;
}

std::vector<Mirror> Partition::mirror(const std::vector<ArrayView>& arrays, double progress)
{
  std::vector<Mirror> mirrors(arrays.size());
  std::vector<CopySegment> segments;
  std::vector<Mirror*> copied;
  Index bytes = 0;
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    if (std::optional<Mirror> inPlace = mirrorInPlace(arrays[index]))
    {
      mirrors[index] = std::move(*inPlace);
      continue;
    }
    copied.push_back(&mirrors[index]);
    segments.push_back({ bytes, arrays[index], arrays[index].type });
    bytes = roundUp(segments.back().endByte(), StagedUpload::alignment);
  }
  std::shared_ptr<void> shared;
  const std::shared_ptr<void> own = allocateCharged(bytes, &shared);
  own ? upload(own.get(), bytes, segments, progress) : run_.progress->advance(progress);

  Event ready;
  for (std::size_t index = 0; index < segments.size(); ++index)
  {
    const auto& [firstByte, values, type] = segments[index];
    void* const start = static_cast<std::byte*>(own.get()) + firstByte;
    *copied[index] = { { this, { own, start }, values.packedBytes() }, type, 1 };
    if (run_.sharesUploads && values.version != 0)
    {
      ready = ready ? ready : record(Stream::Compute);
      cache::addUpload(
        run_.cacheScope, { values, { { shared, start }, type, values.size, { gpu() } }, ready });
    }
  }
  return mirrors;
}

std::shared_ptr<void> Partition::charged(
  Index bytes, const std::function<std::shared_ptr<void>()>& get)
{
  // A copy in the cache may outlive the Team, so the charge shares the device.
  struct Charge
  {
    std::shared_ptr<Device> device;
    Index bytes;
    std::shared_ptr<void> memory;

    Charge(Device& chargedDevice, Index chargedBytes)
      : device(chargedDevice.shared_from_this())
      , bytes(chargedBytes)
    {
      device->charge(bytes);
      faults.bufferBytes += bytes;
    }

    ~Charge()
    {
      device->refund(bytes);
      faults.bufferBytes -= bytes;
    }

    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
  };
  for (;;)
  {
    try
    {
      const auto charge = std::make_shared<Charge>(device_, bytes);
      charge->memory = get();
      device_.noteAllocated();
      return { charge, charge->memory.get() };
    }
    catch (const OutOfDeviceMemory&)
    {
      if (!cache::evict())
      {
        throw;
      }
    }
  }
}

std::shared_ptr<void> Partition::allocateCharged(Index bytes, std::shared_ptr<void>* uncharged)
{
  const auto get = [&]
  { return uncharged ? *uncharged = allocateBytes(bytes) : allocateBytes(bytes); };
  return bytes == 0 ? nullptr : charged(bytes, get);
}

std::shared_ptr<void> Partition::junked(std::shared_ptr<void> memory, Index bytes)
{
  if (run_.faults.stress())
  {
    fillBytes(memory.get(), FaultInjection::junkByte, bytes);
  }
  return memory;
}

void Partition::rejectBufferOf(const Partition& owner) const
{
  throw InternalError(text("Partition ", index_, " was handed a buffer of partition ", owner.index_,
    ". This is a fault in Halvix: please report it."));
}

} // namespace halvix
