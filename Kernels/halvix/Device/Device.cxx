// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Device.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Backend.h"

namespace halvix
{

void Device::charge(Index bytes)
{
  const Index held = held_ += bytes;
  // On the host the limit only guides planning, since there is no backend to fall back to.
  if (limit_ > 0 && held > limit_ && !isHost())
  {
    refund(bytes);
    throw OutOfDeviceMemory(text("This needs at least ", mebibytes(held), " on ", name(),
      ", and MemoryLimit is ", mebibytes(limit_), ". Raise it, or set it to 0."));
  }
}

void Device::noteAllocated()
{
  const Index held = held_;
  for (std::atomic<Index>* const most : { &peak_, &pooled_ })
  {
    Index known = *most;
    while (held > known && !most->compare_exchange_weak(known, held))
    {
    }
  }
}

void requireGpuOfArray(int gpu)
{
  try
  {
    if (gpu == noGpu || (gpu >= 0 && gpu < cuda::deviceCount()))
    {
      return;
    }
  }
  catch (const NoDevice&)
  {
    // Its advice to use the CPU would not help.
  }
  throw BadInput(text("The location of an input or of the output names GPU ", gpu,
    ", which is not there. Correct it, or use host memory."));
}

Index freeBytesOfGpu(int ordinal)
{
  return cuda::freeBytes(ordinal);
}

} // namespace halvix
