#pragma once

#include "halvix/Runtime/HostPool.h"

#include <utility>

namespace halvix
{

constexpr Index cacheLine = 64;

/// Gives one piece of memory to arrays whose type and size are set. However many they are, the pool
/// then has one block to recycle.
inline void allocateTogether(std::vector<HostArray>& arrays, Pages pages = Pages::Ordinary)
{
  Index bytes = 0;
  for (const HostArray& array : arrays)
  {
    bytes += roundUp(array.bytes(), cacheLine);
  }
  const std::shared_ptr<void> memory = bytes > 0 ? acquireHostMemory(bytes, pages) : nullptr;
  auto* next = static_cast<std::byte*>(memory.get());
  for (HostArray& array : arrays)
  {
    if (array.size > 0)
    {
      array.memory = { memory, std::exchange(next, next + roundUp(array.bytes(), cacheLine)) };
    }
  }
}

} // namespace halvix
