// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/Subdomains.h"

#include "halvix/Core/Errors.h"

#include <map>

namespace halvix
{

void requireRoom(const Subdomains& subdomains, const std::vector<Index>& bytes, const char* remedy)
{
  std::map<const Device*, Index> more;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    more[&subdomains[local].device()] += bytes[local];
  }
  for (const auto& [device, wanted] : more)
  {
    // Memory up to this run's peak is still in the pool, and querying the system is slow.
    const Index needed = device->heldBytes() + wanted;
    if (needed <= device->peakBytes())
    {
      continue;
    }
    if (device->isHost())
    {
      requirePooledMemory(wanted);
    }
    else if (!device->affords(needed))
    {
      throw OutOfDeviceMemory(text("This needs ", mebibytes(needed), " on ", device->name(),
        ", where ", mebibytes(device->budget()), " are free or within MemoryLimit. ", remedy));
    }
  }
  subdomains.ranks().barrier();
}

} // namespace halvix
