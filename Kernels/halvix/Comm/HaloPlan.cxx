// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/HaloPlan.h"

#include "halvix/Comm/ScatterKernels.h"

#include <algorithm>
#include <map>

namespace halvix
{
namespace
{

/// Between an array and a packed list.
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

} // namespace

HaloPlan::HaloPlan(Subdomains subdomains, std::vector<Routes> routes)
  : subdomains_(std::move(subdomains))
  , ends_(routes.size())
{
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    End& end = ends_[local];
    end.routes = std::move(routes[local]);
    for (std::vector<Route>* list : { &end.routes.sends, &end.routes.receives })
    {
      list->erase(std::remove_if(list->begin(), list->end(),
                    [](const Route& route) { return route.elements.empty(); }),
        list->end());
    }
    end.out = sideFor(subdomains_[local], end.routes.sends);
    end.in = sideFor(subdomains_[local], end.routes.receives);
  }
}

HaloPlan::~HaloPlan()
{
  // The buffers are freed on Compute, which may know nothing of a copy that is under way.
  for (int local = 0; local < static_cast<int>(ends_.size()); ++local)
  {
    if (copying_ || ends_[local].in.crossesRanks)
    {
      subdomains_[local].drain();
    }
  }
}

HaloPlan::Side HaloPlan::sideFor(Partition& partition, const std::vector<Route>& routes) const
{
  Side side;
  std::vector<Local> elements;
  side.offsets = { 0 };
  for (const Route& route : routes)
  {
    elements.insert(elements.end(), route.elements.begin(), route.elements.end());
    side.offsets.push_back(static_cast<Index>(elements.size()));
    side.crossesRanks = side.crossesRanks || !subdomains_.holds(route.peer);
  }
  side.elements = partition.copyOf(elements);
  return side;
}

void HaloPlan::makeRoomFor(Index elementBytes)
{
  if (elementBytes == elementBytes_)
  {
    return;
  }
  elementBytes_ = 0;
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    Partition& partition = subdomains_[local];
    for (Side* side : { &ends_[local].out, &ends_[local].in })
    {
      const Index bytes = side->elements.size() * elementBytes;
      side->packed = {};
      side->packed = partition.allocate<std::byte>(bytes);
      if (side->crossesRanks)
      {
        partition.finish(Stream::Upload);
        side->staged = acquireHostMemory(bytes, subdomains_.team().outputPages());
      }
    }
  }
  elementBytes_ = elementBytes;
}

void HaloPlan::start(const std::vector<void*>& from, Index elementBytes)
{
  // An abort may have cut the last exchange short.
  if (copying_)
  {
    subdomains_.drain();
  }
  makeRoomFor(elementBytes);
  copying_ = true;
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    Partition& partition = subdomains_[local];
    End& end = ends_[local];
    if (end.out.elements || end.in.elements)
    {
      std::byte* const packed = partition.address(end.out.packed);
      moveElements(partition, from[local], packed, end.out.elements, elementBytes, true);
      end.packed = partition.record(Stream::Compute);
      if (end.out.crossesRanks || end.in.crossesRanks)
      {
        partition.wait(Stream::Download, end.packed);
      }
      for (std::size_t route = 0; route < end.routes.sends.size(); ++route)
      {
        if (!subdomains_.holds(end.routes.sends[route].peer))
        {
          const Index first = end.out.offsets[route] * elementBytes;
          partition.copyToHost(Stream::Download,
            static_cast<std::byte*>(end.out.staged.get()) + first, packed + first,
            end.out.offsets[route + 1] * elementBytes - first);
        }
      }
    }
  }
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    copyWithinProcess(local);
  }
}

void HaloPlan::copyWithinProcess(int local)
{
  Partition& partition = subdomains_[local];
  const End& end = ends_[local];
  if (end.in.elements)
  {
    // The last exchange was unpacked before this one was packed.
    partition.wait(Stream::Upload, end.packed);
  }
  for (std::size_t route = 0; route < end.routes.receives.size(); ++route)
  {
    const int peer = end.routes.receives[route].peer;
    if (subdomains_.holds(peer))
    {
      const End& source = ends_[subdomains_.localOf(peer)];
      const auto sent = std::find_if(source.routes.sends.begin(), source.routes.sends.end(),
        [&](const Route& candidate) { return candidate.peer == subdomains_.numberOf(local); });
      partition.wait(Stream::Upload, source.packed);
      partition.copyFrom(subdomains_[subdomains_.localOf(peer)], source.out.packed,
        source.out.offsets[sent - source.routes.sends.begin()] * elementBytes_, end.in.packed,
        end.in.offsets[route] * elementBytes_,
        (end.in.offsets[route + 1] - end.in.offsets[route]) * elementBytes_);
    }
  }
}

void HaloPlan::crossRanks()
{
  const auto messageOf = [&](const Side& side, std::size_t route, int peer)
  {
    const Index first = side.offsets[route] * elementBytes_;
    return Communicator::Message{ subdomains_.rankOf(peer),
      static_cast<std::byte*>(side.staged.get()) + first,
      side.offsets[route + 1] * elementBytes_ - first };
  };
  // Both ranks list their messages by sender, and then by receiver.
  std::vector<Communicator::Message> sends;
  std::multimap<int, std::pair<int, std::size_t>> bySender;
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    const End& end = ends_[local];
    if (end.out.crossesRanks || end.in.crossesRanks)
    {
      subdomains_[local].finish(Stream::Download);
    }
    for (std::size_t route = 0; route < end.routes.sends.size(); ++route)
    {
      if (const int peer = end.routes.sends[route].peer; !subdomains_.holds(peer))
      {
        sends.push_back(messageOf(end.out, route, peer));
      }
    }
    for (std::size_t route = 0; route < end.routes.receives.size(); ++route)
    {
      if (const int peer = end.routes.receives[route].peer; !subdomains_.holds(peer))
      {
        bySender.emplace(peer, std::pair(local, route));
      }
    }
  }
  std::vector<Communicator::Message> receives;
  for (const auto& [peer, place] : bySender)
  {
    receives.push_back(messageOf(ends_[place.first].in, place.second, peer));
  }
  subdomains_.ranks().exchange(sends, receives);

  auto message = receives.begin();
  for (const auto& [peer, place] : bySender)
  {
    Partition& partition = subdomains_[place.first];
    const Side& in = ends_[place.first].in;
    partition.copyFromHost(Stream::Upload,
      partition.address(in.packed) + in.offsets[place.second] * elementBytes_, message->data,
      message->bytes);
    ++message;
  }
}

void HaloPlan::awaitArrivals()
{
  if (!subdomains_.ranks().alone())
  {
    crossRanks();
  }
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    if (ends_[local].in.elements)
    {
      ends_[local].arrived = subdomains_[local].record(Stream::Upload);
      subdomains_[local].wait(Stream::Compute, ends_[local].arrived);
    }
  }
  // A subdomain must not pack again while another still reads what it packed.
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    for (const Route& route : ends_[local].routes.sends)
    {
      if (subdomains_.holds(route.peer))
      {
        subdomains_[local].wait(Stream::Compute, ends_[subdomains_.localOf(route.peer)].arrived);
      }
    }
  }
  copying_ = false;
}

void HaloPlan::finish(const std::vector<void*>& to)
{
  awaitArrivals();
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    const Side& in = ends_[local].in;
    moveElements(subdomains_[local], to[local], subdomains_[local].address(in.packed), in.elements,
      elementBytes_, false);
  }
}

std::vector<Routes> HaloPlan::trade(const PerSubdomain<Local>& labels)
{
  start(labels);
  awaitArrivals();
  std::vector<Routes> traded;
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    const End& end = ends_[local];
    traded.push_back({ withLabels(end.routes.sends, subdomains_[local].read(end.out.packed)),
      withLabels(end.routes.receives, subdomains_[local].read(end.in.packed)) });
  }
  return traded;
}

std::vector<Local> HaloPlan::readReceivers(const PerSubdomain<Local>& labels, int local)
{
  Partition& partition = subdomains_[local];
  const Buffer<Local>& elements = ends_[local].in.elements;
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
    ends_[local].in.elements, bytesOf<Local>, false);
}

} // namespace halvix
