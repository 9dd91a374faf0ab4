// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/NodeSharing.h"

#include "halvix/Comm/Collectives.h"
#include "halvix/Core/Errors.h"
#include "halvix/Device/Host/NodeShare.h"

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

// A view (see viewOfGpus) lists the machine, how the GPUs were chosen, and then the GPUs. A view
// that lists no GPU may use all of them.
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

bool mayUse(const std::vector<std::string>& view, const std::string& card)
{
  const auto cards = view.begin() + firstCardField;
  // CUDA_VISIBLE_DEVICES hides all GPUs if it is "" or "-1".
  return !card.empty() && card[0] != '-' &&
    (cards == view.end() || std::find(cards, view.end(), card) != view.end());
}

std::string machineWith(const std::string& deviceFolder)
{
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::string machine = host.data();
  constexpr int mostCards = 32;
  for (int card = 0; card < mostCards; ++card)
  {
    // Opening the file would wake the GPU.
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

int mostOtherSharers(const std::string& own, const std::vector<std::string>& views)
{
  std::vector<std::vector<std::string>> others;
  // This entry stands for all the GPUs that no view names.
  std::set<std::string> cards{ "any other" };
  const std::vector<std::string> ownFields = fieldsOf(own);
  cards.insert(ownFields.begin() + firstCardField, ownFields.end());
  const std::size_t machine = own.find(',') + 1;
  for (const std::string& view : views)
  {
    if (view != own && view.compare(0, machine, own, 0, machine) == 0)
    {
      const std::vector<std::string>& fields = others.emplace_back(fieldsOf(view));
      cards.insert(fields.begin() + firstCardField, fields.end());
    }
  }
  std::ptrdiff_t most = 0;
  for (const std::string& card : cards)
  {
    const auto isUser = [&](const std::vector<std::string>& view) { return mayUse(view, card); };
    most =
      std::max(most, isUser(ownFields) ? std::count_if(others.begin(), others.end(), isUser) : 0);
  }
  return static_cast<int>(most);
}

void placeAmongSharers(Execution& execution, Communicator& ranks)
{
  if (ranks.size() == 1)
  {
    return;
  }
  const std::string own = viewOfGpus(execution.devices);
  const std::vector<std::string> views = Collectives(&ranks).allGather(own);
  const auto first = views.begin();
  execution.nodeRank = static_cast<int>(std::count(first, first + ranks.rank(), own));
  execution.nodeRanks = static_cast<int>(std::count(first, views.end(), own));
  execution.otherSharers = mostOtherSharers(own, views);
}

void shareNode(Communicator& ranks)
{
  // Reading the memory caps takes time, and a single rank has no need to divide them.
  const NodeClaim own = ranks.size() == 1 ? claimOfThisProcess({}) : claimOfThisProcess();
  limitToShare(NodeShare(own, Collectives(&ranks).allGather(own)));
}

} // namespace halvix
