#include "halvix/Runtime/Partition.h"

#include "halvix/Runtime/Errors.h"

namespace halvix
{

std::vector<Mirror> Partition::mirror(const std::vector<ArrayView>& arrays, double progress)
{
  Packing packing{ arrays, { 0 } };
  for (const ArrayView& array : arrays)
  {
    packing.offsets.push_back(
      roundUp(packing.offsets.back() + array.packedBytes(), Packing::alignment));
  }
  const std::shared_ptr<void> copy = allocateCharged(onHost() ? 0 : packing.offsets.back());
  if (copy)
  {
    upload(copy.get(), packing, progress);
  }
  else
  {
    run_.progress->advance(progress);
  }

  std::vector<Mirror> mirrors(arrays.size());
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    const ArrayView& array = arrays[index];
    if (array.size > 0)
    {
      void* const start = copy ? static_cast<std::byte*>(copy.get()) + packing.offsets[index]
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
    }
    ~Allocation() { device.refund(bytes); }
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
  };
  const auto allocation = std::make_shared<Allocation>(device_, bytes);
  allocation->memory = allocateBytes(bytes);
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
