// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Host/SystemMemory.h"

#include "halvix/Device/Host/NodeShare.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace halvix
{
namespace
{

std::atomic<int> memorySharers{ 1 };
/// This limit applies only while `memorySharers` is above 1.
std::atomic<Index> mostResidentBytes{ 0 };

struct Room
{
  Index total = 0;
  Index available = 0;

  void capAt(Index cap, Index used, int sharers = 1)
  {
    total = std::min(total, cap);
    available = std::min(available, std::max<Index>(0, cap - used) / sharers);
  }
};

Index ownBytes(const char* kind)
{
  return numberIn("/proc/self/status", kind).value_or(0) * KiB;
}

/// Containers and batch schedulers cap memory with control groups or with resource limits.
Room roomWithinCaps(const NodeShare* share = nullptr)
{
  Room room{ sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) };
  const std::optional<Index> unused = numberIn("/proc/meminfo", "MemAvailable:");
  const Index swap = numberIn("/proc/meminfo", "SwapFree:").value_or(0);
  room.available = (unused ? (*unused + swap) * KiB : room.total) / (share ? share->ranks() : 1);
  for (const GroupCap& cap : memoryCaps())
  {
    room.capAt(static_cast<Index>(cap.amount), static_cast<Index>(cap.used),
      share ? share->ranksUnder(cap) : 1);
  }
  for (const auto& [resource, kind] :
    { std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:") })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && static_cast<Index>(limit.rlim_cur) > 0)
    {
      room.capAt(static_cast<Index>(limit.rlim_cur), ownBytes(kind));
    }
  }
  return room;
}

} // namespace

Index totalHostMemory()
{
  return roomWithinCaps().total;
}

Index availableHostMemory()
{
  Room room = roomWithinCaps();
  if (memorySharers > 1)
  {
    room.capAt(mostResidentBytes, ownBytes("VmRSS:"));
  }
  return room.available;
}

void limitHostMemory(const NodeShare* share)
{
  if (share)
  {
    // The limit is fixed now, or the last ranks to allocate would get only part of what is left.
    mostResidentBytes = ownBytes("VmRSS:") + roomWithinCaps(share).available;
  }
  memorySharers = share ? share->ranks() : 1;
}

int hostMemorySharers()
{
  return memorySharers;
}

} // namespace halvix
