// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <memory>
#include <vector>

namespace halvix
{

/// Page-locked memory is what a GPU can copy into at the link's speed.
enum class Pages
{
  Ordinary,
  Locked
};

/// Uninitialised host memory from the process's pool: fresh pages cost more than upload them.
/// It starts at a cache line. Throws OutOfHostMemory, before allocating, if the machine does not
/// have that much.
HALVIX_EXPORT std::shared_ptr<void> acquireHostMemory(Index bytes, Pages pages = Pages::Ordinary);

/// Gives memory to arrays whose type and size are set. Small ones share a block.
HALVIX_EXPORT void allocateArrays(
  const std::vector<HostArray*>& arrays, Pages pages = Pages::Ordinary);

/// Gives them one block, however many and large they are, so that the pool has one to recycle.
HALVIX_EXPORT void allocateTogether(std::vector<HostArray>& arrays, Pages pages = Pages::Ordinary);

/// Throws OutOfHostMemory if the machine cannot supply `bytes` more.
HALVIX_EXPORT void requireHostMemory(Index bytes);

/// The same for memory that is to come from the pool, whose idle blocks count as free.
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
  Index lentBytes = 0;
};

HALVIX_EXPORT HostPoolUsage hostPoolUsage();

} // namespace halvix
