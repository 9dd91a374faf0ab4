// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <memory>
#include <vector>

namespace halvix
{

/// A GPU copies at full PCIe speed only to and from page-locked memory.
enum class Pages
{
  Ordinary,
  Locked
};

/// Uninitialised host memory, aligned to a cache line. It is pooled, since faulting in fresh pages
/// takes longer than copying them over PCIe. Throws OutOfHostMemory, before allocating, if the
/// machine does not have that much.
HALVIX_EXPORT std::shared_ptr<void> acquireHostMemory(Index bytes, Pages pages = Pages::Ordinary);

/// Values in such memory, for lists that are too long for a fresh vector.
template <class T>
class PooledList
{
public:
  explicit PooledList(Index count, Pages pages = Pages::Ordinary)
    : memory_(acquireHostMemory(count * bytesOf<T>, pages))
    , count_(count)
  {
  }

  [[nodiscard]] Index size() const { return count_; }
  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] T& operator[](Index at) const { return data()[at]; }

private:
  std::shared_ptr<void> memory_;
  Index count_;
};

/// Allocates memory for arrays whose type and size are set. Small arrays share one allocation.
HALVIX_EXPORT void allocateArrays(
  const std::vector<HostArray*>& arrays, Pages pages = Pages::Ordinary);

/// Puts all the arrays in one allocation, whatever their sizes, so that the pool recycles only one.
HALVIX_EXPORT void allocateTogether(std::vector<HostArray>& arrays, Pages pages = Pages::Ordinary);

/// Throws OutOfHostMemory if the machine cannot supply `bytes` more.
HALVIX_EXPORT void requireHostMemory(Index bytes);

/// Like requireHostMemory(), for memory from the pool, whose idle allocations count as free.
void requirePooledMemory(Index bytes);
void requirePooledMemory(const std::vector<HostArray*>& arrays);

/// The pool keeps more idle memory while any of these exists.
class HostPoolUser
{
public:
  HostPoolUser();
  ~HostPoolUser();
  HostPoolUser(const HostPoolUser&) = delete;
  HostPoolUser& operator=(const HostPoolUser&) = delete;
};

struct HostPoolUsage
{
  Index idleBytes = 0;
  Index idleLimit = 0;
  Index inUseBytes = 0;
};

HALVIX_EXPORT HostPoolUsage hostPoolUsage();

/// Uninitialised, in ordinary pages.
inline Array hostArrayOf(ScalarType type, Index size)
{
  return { acquireHostMemory(size * sizeOf(type)), type, size };
}

} // namespace halvix
