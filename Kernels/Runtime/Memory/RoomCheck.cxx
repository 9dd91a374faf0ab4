#include "halvix/Runtime/Memory/RoomCheck.h"

#include "halvix/Runtime/Errors.h"

#include <map>

namespace halvix
{

void requireRoom(const Pieces& pieces, const std::vector<Index>& bytes, const char* remedy)
{
  std::map<const Device*, Index> more;
  for (int local = 0; local < pieces.size(); ++local)
  {
    more[&pieces[local].device()] += bytes[local];
  }
  for (const auto& [device, wanted] : more)
  {
    // What was held before is still in the pool, and asking the system is slow.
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
  pieces.peers().meet();
}

} // namespace halvix
