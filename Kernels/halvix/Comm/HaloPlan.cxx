// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/HaloPlan.h"

#include "halvix/Comm/ScatterKernels.h"

#include <algorithm>
#include <map>

namespace halvix
{
namespace
{

/// If `packs` is set, gathers the listed elements of `array` into `packed`. Else scatters them.
void moveElements(Partition& partition, void* array, void* packed, const Buffer<Local>& elements,
  Index elementBytes, bool packs)
{
  const auto* const places = reinterpret_cast<const Slot*>(partition.address(elements));
  Batch batch;
  addMove(batch, elements.size(), elementBytes, static_cast<std::byte*>(packs ? array : packed),
    packs ? places : nullptr,
    { static_cast<std::byte*>(packs ? packed : array), nullptr, nowhere,
      packs ? nullptr : places });
  batch.launch(partition);
}

std::vector<Route> withLabels(std::vector<Route> routes, const std::vector<std::byte>& packed)
{
  const auto* next = reinterpret_cast<const Local*>(packed.data());
  for (Route& route : routes)
  {
    std::copy_n(next, route.elements.size(), route.elements.begin());
    next += route.elements.size();
  }
  return routes;
}

std::vector<Routes> withoutEmptyRoutes(std::vector<Routes> all)
{
  for (Routes& routes : all)
  {
    for (std::vector<Route>* list : { &routes.sends, &routes.receives })
    {
      list->erase(std::remove_if(list->begin(), list->end(),
                    [](const Route& route) { return route.elements.empty(); }),
        list->end());
    }
  }
  return all;
}

/// The copies between the packed send and receive buffers, sorted by sender and then by receiver.
std::vector<Transport::Copy> copiesOf(
  const Subdomains& subdomains, const std::vector<Routes>& routes)
{
  std::map<std::pair<int, int>, Transport::Copy> byEnds;
  const auto copyFor = [&](int sender, int receiver, const Route& route) -> Transport::Copy&
  {
    const Transport::Copy copy{ sender, receiver, 0, 0, static_cast<Index>(route.elements.size()) };
    return byEnds.try_emplace({ sender, receiver }, copy).first->second;
  };
  for (int local = 0; local < subdomains.size(); ++local)
  {
    Index sent = 0;
    for (const Route& route : routes[local].sends)
    {
      Transport::Copy& copy = copyFor(subdomains.numberOf(local), route.peer, route);
      copy.senderOffset = std::exchange(sent, sent + copy.count);
    }
    Index received = 0;
    for (const Route& route : routes[local].receives)
    {
      Transport::Copy& copy = copyFor(route.peer, subdomains.numberOf(local), route);
      copy.receiverOffset = std::exchange(received, received + copy.count);
    }
  }
  std::vector<Transport::Copy> copies;
  copies.reserve(byEnds.size());
  for (const auto& [ends, copy] : byEnds)
  {
    copies.push_back(copy);
  }
  return copies;
}

} // namespace

HaloPlan::HaloPlan(Subdomains subdomains, std::vector<Routes> routes, Transport::Reach reach)
  : subdomains_(std::move(subdomains))
  , routes_(withoutEmptyRoutes(std::move(routes)))
  , out_(sideFor(&Routes::sends))
  , in_(sideFor(&Routes::receives))
  , transport_(subdomains_, copiesOf(subdomains_, routes_), reach)
{
}

HaloPlan::Side HaloPlan::sideFor(std::vector<Route> Routes::*list) const
{
  Side side{ {}, PerSubdomain<std::byte>(subdomains_.size()) };
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    std::vector<Local> elements;
    for (const Route& route : routes_[local].*list)
    {
      elements.insert(elements.end(), route.elements.begin(), route.elements.end());
    }
    side.elements.push_back(subdomains_[local].copyOf(elements));
  }
  return side;
}

void HaloPlan::start(const std::vector<void*>& from, Index elementBytes)
{
  transport_.drainIfUnfinished();
  elementBytes_ = elementBytes;
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    for (Side* const side : { &out_, &in_ })
    {
      const Index bytes = side->elements[local].size() * elementBytes;
      if (Buffer<std::byte>& packed = side->packed[local]; packed.size() != bytes)
      {
        packed = {};
        packed = subdomains_[local].allocate<std::byte>(bytes);
      }
    }
    moveElements(subdomains_[local], from[local], subdomains_.address(out_.packed, local),
      out_.elements[local], elementBytes, true);
  }
  transport_.start(out_.packed, in_.packed, elementBytes);
}

void HaloPlan::finish(const std::vector<void*>& to)
{
  transport_.finish();
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    moveElements(subdomains_[local], to[local], subdomains_.address(in_.packed, local),
      in_.elements[local], elementBytes_, false);
  }
}

std::vector<Routes> HaloPlan::exchangeLabels(const PerSubdomain<Local>& labels)
{
  start(labels);
  transport_.finish();
  std::vector<Routes> exchanged;
  exchanged.reserve(subdomains_.size());
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    exchanged.push_back(
      { withLabels(routes_[local].sends, subdomains_[local].read(out_.packed[local])),
        withLabels(routes_[local].receives, subdomains_[local].read(in_.packed[local])) });
  }
  return exchanged;
}

std::vector<Local> HaloPlan::readReceivers(const PerSubdomain<Local>& labels, int local)
{
  Partition& partition = subdomains_[local];
  const Buffer<Local>& elements = in_.elements[local];
  const Buffer<Local> packed = partition.allocate<Local>(elements.size());
  moveElements(partition, subdomains_.address(labels, local), partition.address(packed), elements,
    bytesOf<Local>, true);
  return partition.read(packed);
}

void HaloPlan::writeReceivers(
  const PerSubdomain<Local>& labels, int local, const std::vector<Local>& values)
{
  Partition& partition = subdomains_[local];
  const Buffer<Local> packed = partition.copyOf(values);
  moveElements(partition, subdomains_.address(labels, local), partition.address(packed),
    in_.elements[local], bytesOf<Local>, false);
}

} // namespace halvix
