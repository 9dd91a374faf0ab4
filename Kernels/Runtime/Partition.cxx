#include "halvix/Runtime/Partition.h"

#include "halvix/Runtime/Errors.h"

namespace halvix
{

Mirror Partition::mirror(const ArrayView& values, double progress)
{
  if (!values || values.size == 0)
  {
    return {};
  }
  const Index bytes = values.size * sizeOf(values.type);
  if (onHost())
  {
    run_.progress->advance(progress);
    const std::shared_ptr<void> borrowed(std::shared_ptr<void>(), const_cast<void*>(values.data));
    return { { this, borrowed, bytes }, values.type, values.stride };
  }
  const std::shared_ptr<void> memory = allocateCharged(bytes);
  upload(memory.get(), values, progress);
  return { { this, memory, bytes }, values.type, 1 };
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
