// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/HaloPlan.h"

#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Device/Parallel.h"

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
  moveItems(partition, elements.size(), elementBytes, packs ? array : packed,
    packs ? places : nullptr,
    { static_cast<std::byte*>(packs ? packed : array), nullptr, nowhere,
      packs ? nullptr : places });
}

} // namespace

HaloPlan::HaloPlan(Subdomains subdomains, const std::vector<Routes>& routes, Transport::Reach reach)
  : subdomains_(std::move(subdomains))
  , out_(sidesOf(routes, &Routes::sends))
  , in_(sidesOf(routes, &Routes::receives))
  , transport_(subdomains_, copies(), reach)
{
}

std::vector<HaloPlan::Side> HaloPlan::sidesOf(
  const std::vector<Routes>& routes, std::vector<Route> Routes::*list) const
{
  std::vector<Side> sides(subdomains_.size());
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    Side& side = sides[local];
    std::vector<ArrayView> lists;
    Index count = 0;
    for (const auto& [peer, elements] : routes[local].*list)
    {
      if (const auto length = static_cast<Index>(elements.size()); length > 0)
      {
        side.firstElement = count == 0 ? elements[0] : side.firstElement;
        side.isConsecutive = side.isConsecutive && elements[0] == side.firstElement + count &&
          std::adjacent_find(elements.begin(), elements.end(),
            [](Local one, Local next) { return next != one + 1; }) == elements.end();
        side.messages.emplace_back(peer, std::exchange(count, count + length), length);
        lists.push_back(ArrayView::of(elements.data(), length));
      }
    }
    side.elements = subdomains_[local].allocate<Local>(count);
    subdomains_[local].upload(subdomains_[local].address(side.elements), count * bytesOf<Local>,
      segmentsOf(lists, 0, count, ScalarType::Int32), 0);
  }
  return sides;
}

std::vector<Transport::Copy> HaloPlan::copies() const
{
  std::map<std::pair<int, int>, Transport::Copy> byEnds;
  const auto copyFor = [&](int sender, int receiver, Index count) -> Transport::Copy&
  {
    return byEnds
      .try_emplace({ sender, receiver }, Transport::Copy{ sender, receiver, 0, 0, count })
      .first->second;
  };
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    for (const auto& [peer, first, count] : out_[local].messages)
    {
      copyFor(subdomains_.numberOf(local), peer, count).senderOffset = first;
    }
    for (const auto& [peer, first, count] : in_[local].messages)
    {
      copyFor(peer, subdomains_.numberOf(local), count).receiverOffset = first;
    }
  }
  std::vector<Transport::Copy> sorted(byEnds.size());
  std::transform(
    byEnds.begin(), byEnds.end(), sorted.begin(), [](const auto& entry) { return entry.second; });
  return sorted;
}

void HaloPlan::start(const Addresses& from, Index elementBytes, bool inPlace)
{
  transport_.drainIfUnfinished();
  elementBytes_ = elementBytes;
  inPlace_ = inPlace;
  Addresses sources;
  Addresses targets;
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    Partition& partition = subdomains_[local];
    const auto packedOf = [&](Side& side)
    {
      Buffer<std::byte>& packed = side.packed[elementBytes];
      if (!packed)
      {
        packed = partition.allocate<std::byte>(side.elements.size() * elementBytes);
      }
      return partition.address(packed);
    };
    sources.push_back(packedOf(out_[local]));
    targets.push_back(arrivesInPlace(local) ? from[local] + in_[local].firstElement * elementBytes
                                            : packedOf(in_[local]));
    moveElements(partition, from[local], sources.back(), out_[local].elements, elementBytes, true);
  }
  transport_.start(sources, targets, elementBytes);
}

void HaloPlan::finish(const Addresses& to)
{
  transport_.finish();
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    if (!arrivesInPlace(local))
    {
      moveElements(subdomains_[local], to[local],
        subdomains_[local].address(in_[local].packed[elementBytes_]), in_[local].elements,
        elementBytes_, false);
    }
  }
}

HaloPlan HaloPlan::restrictedTo(const PerSubdomain<std::uint8_t>& flags, std::uint8_t mask) const
{
  const auto routesOf = [&](int local, const Side& side)
  {
    Partition& partition = subdomains_[local];
    const Local* const elements = partition.address(side.elements);
    const Buffer<Slot> kept = Selection(
      partition, side.elements.size(), HasFlag{ elements, subdomains_.address(flags, local), mask })
                                .list();
    const Buffer<Local> picked = partition.allocate<Local>(kept.size());
    moveItems(partition, kept.size(), bytesOf<Local>, elements, partition.address(kept),
      { reinterpret_cast<std::byte*>(partition.address(picked)) });
    const std::vector<Slot> places = partition.read(kept);
    const std::vector<Local> all = partition.read(picked);
    const auto from = [&](Index place) {
      return all.begin() + (std::lower_bound(places.begin(), places.end(), place) - places.begin());
    };
    std::vector<Route> routes;
    for (const auto& [peer, first, count] : side.messages)
    {
      routes.push_back({ peer, { from(first), from(first + count) } });
    }
    return routes;
  };
  return { subdomains_,
    tabulated(subdomains_.size(),
      [&](int local) {
        return Routes{ routesOf(local, out_[local]), routesOf(local, in_[local]) };
      }) };
}

std::vector<Routes> HaloPlan::exchangeLabels(const PerSubdomain<Local>& labels)
{
  start(labels);
  transport_.finish();
  std::vector<Routes> exchanged(subdomains_.size());
  parallelFor(2 * Index{ subdomains_.size() }, 1,
    [&](Index task, Index /*end*/)
    {
      const auto local = static_cast<int>(task / 2);
      const Side& side = (task % 2 == 0 ? out_ : in_)[local];
      std::vector<Route>& routes =
        task % 2 == 0 ? exchanged[local].sends : exchanged[local].receives;
      Partition& partition = subdomains_[local];
      for (const auto& [peer, first, count] : side.messages)
      {
        routes.push_back({ peer, std::vector<Local>(count) });
        partition.copyToHost(Stream::Compute, routes.back().elements.data(),
          partition.address(side.packed.at(bytesOf<Local>)) + first * bytesOf<Local>,
          count * bytesOf<Local>);
        partition.finish(Stream::Compute);
      }
    });
  return exchanged;
}

std::vector<Local> HaloPlan::readReceivers(const PerSubdomain<Local>& labels, int local)
{
  Partition& partition = subdomains_[local];
  const Buffer<Local>& elements = in_[local].elements;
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
    in_[local].elements, bytesOf<Local>, false);
}

} // namespace halvix
