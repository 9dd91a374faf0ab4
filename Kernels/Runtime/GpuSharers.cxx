#include "halvix/Runtime/GpuSharers.h"

#include "halvix/Runtime/Errors.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

namespace halvix
{

std::string viewOfGpus(const std::string& deviceFolder)
{
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  std::string view = text(host.data(), " ", visible ? visible : "all");
  constexpr int mostCards = 32;
  for (int card = 0; card < mostCards; ++card)
  {
    // Opening the file would wake the card.
    if (access(text(deviceFolder, "/nvidia", card).c_str(), R_OK | W_OK) == 0)
    {
      view += text(" nvidia", card);
    }
  }
  return view;
}

void placeAmongSharers(Execution& execution, Communicator& ranks)
{
  if (ranks.size() == 1)
  {
    return;
  }
  std::string view = viewOfGpus();
  for (const int gpu : std::set(execution.devices.begin(), execution.devices.end()))
  {
    view += text(" ", gpu);
  }
  const std::size_t hash = std::hash<std::string>()(view);
  const auto* const first = reinterpret_cast<const std::byte*>(&hash);
  const std::vector<std::byte> own(first, first + sizeof(hash));
  const std::vector<std::vector<std::byte>> all = ranks.allGather(own);
  execution.nodeRank = static_cast<int>(std::count(all.begin(), all.begin() + ranks.rank(), own));
  execution.nodeRanks = static_cast<int>(std::count(all.begin(), all.end(), own));
}

} // namespace halvix
