#include "halvix/Runtime/Device.h"

#include "halvix/Runtime/Errors.h"

namespace halvix
{

void Device::charge(Index bytes)
{
  const Index held = held_ += bytes;
  // On the host the limit only steers the plan: there is no other backend left to try.
  if (limit_ > 0 && held > limit_ && !isHost())
  {
    refund(bytes);
    throw OutOfDeviceMemory(text("This needs at least ", mebibytes(held), " on ", name(),
      ", and MemoryLimit is ", mebibytes(limit_), ". Raise it, or set it to 0."));
  }
  Index peak = peak_;
  while (held > peak && !peak_.compare_exchange_weak(peak, held))
  {
  }
}

} // namespace halvix
