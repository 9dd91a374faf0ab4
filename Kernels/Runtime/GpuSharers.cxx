#include "halvix/Runtime/GpuSharers.h"

#include "halvix/Runtime/Errors.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <sstream>

namespace halvix
{
namespace
{

// A view's fields are the machine, how the cards were chosen, and the cards. None means all.
constexpr std::ptrdiff_t firstCardField = 2;

std::vector<std::string> fieldsOf(const std::string& list)
{
  std::vector<std::string> fields;
  std::istringstream stream(list + ",");
  for (std::string field; std::getline(stream, field, ',');)
  {
    fields.push_back(field);
  }
  return fields;
}

std::string machineWith(const std::string& deviceFolder)
{
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::string machine = host.data();
  constexpr int mostCards = 32;
  for (int card = 0; card < mostCards; ++card)
  {
    // Opening the file would wake the card.
    if (access(text(deviceFolder, "/nvidia", card).c_str(), R_OK | W_OK) == 0)
    {
      machine += text(" nvidia", card);
    }
  }
  return machine;
}

} // namespace

std::string viewOfGpus(const std::vector<int>& devices, const std::string& deviceFolder)
{
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  std::string view = machineWith(deviceFolder);
  if (devices.empty())
  {
    return visible ? text(view, ",visible,", visible) : view + ",all";
  }
  view += ",named";
  const std::vector<std::string> cards = visible ? fieldsOf(visible) : std::vector<std::string>();
  for (const int gpu : std::set(devices.begin(), devices.end()))
  {
    view += "," + (static_cast<std::size_t>(gpu) < cards.size() ? cards[gpu] : text(gpu));
  }
  return view;
}

bool viewsOverlap(const std::string& first, const std::string& second)
{
  const std::size_t machine = first.find(',') + 1;
  if (first.compare(0, machine, second, 0, machine) != 0)
  {
    return false;
  }
  const std::vector<std::string> one = fieldsOf(first);
  const std::vector<std::string> other = fieldsOf(second);
  const auto cards = one.begin() + firstCardField;
  const auto otherCards = other.begin() + firstCardField;
  return cards == one.end() || otherCards == other.end() ||
    std::find_first_of(cards, one.end(), otherCards, other.end()) != one.end();
}

void placeAmongSharers(Execution& execution, Communicator& ranks)
{
  if (ranks.size() == 1)
  {
    return;
  }
  const std::string own = viewOfGpus(execution.devices);
  const auto* const bytes = reinterpret_cast<const std::byte*>(own.data());
  std::vector<std::string> views;
  for (const std::vector<std::byte>& view : ranks.allGather({ bytes, bytes + own.size() }))
  {
    views.emplace_back(reinterpret_cast<const char*>(view.data()), view.size());
  }
  const auto first = views.begin();
  execution.nodeRank = static_cast<int>(std::count(first, first + ranks.rank(), own));
  execution.nodeRanks = static_cast<int>(std::count(first, views.end(), own));
  execution.otherSharers = static_cast<int>(std::count_if(first, views.end(),
    [&](const std::string& view) { return view != own && viewsOverlap(own, view); }));
}

} // namespace halvix
