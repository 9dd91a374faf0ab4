// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/CommunicationPlan.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Lists.h"

namespace halvix
{

CommunicationPlan::CommunicationPlan(Blocks blocks, PerSubdomain<Slot> labels, int spareLabels)
  : blocks_(std::move(blocks))
  , senders_(blocks_.subdomains().size())
  , arrivals_(blocks_.size())
  , droppedCounts_(spareLabels)
{
  countLabels(std::move(labels), blocks_.total() + spareLabels);
  announceRuns();
}

void CommunicationPlan::countLabels(PerSubdomain<Slot> labels, int bins)
{
  const Subdomains& subdomains = blocks_.subdomains();
  PerSubdomain<Slot> firsts;
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    Partition& partition = subdomains[subdomain];
    Sender& sender = senders_[subdomain];
    sender.places = std::move(labels[subdomain]);
    const Index shortest = partition.onHost() ? 64 * KiB : tileItems;
    const Index length =
      blocks_.total() <= mostTiledBins ? shortest : roundUp(8 * Index{ bins }, shortest);
    const Index chunks = divideUp(items(subdomain), length);
    sender.table = partition.allocateZeros<Slot>(bins * chunks + 1);
    sender.chunks = { partition.address(sender.places), items(subdomain), length, chunks,
      static_cast<Slot>(bins), partition.address(sender.table) };
    launch(partition, chunks, CountBins{ sender.chunks });
    exclusiveSum(partition, sender.table);
    firsts.push_back(partition.allocate<Slot>(bins + 1));
    launch(partition, bins + 1,
      ReadFirstsOfBins{ sender.chunks, subdomains.address(firsts, subdomain) });
  }
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    senders_[subdomain].firsts = subdomains[subdomain].read(firsts[subdomain]);
  }
}

void CommunicationPlan::announceRuns()
{
  const Subdomains& subdomains = blocks_.subdomains();
  const Collectives ranks = subdomains.ranks();
  std::vector<std::vector<Run>> byRank(ranks.size());
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    Sender& sender = senders_[subdomain];
    for (int label = 0; label + 1 < static_cast<int>(sender.firsts.size()); ++label)
    {
      const Index count = sender.firsts[label + 1] - sender.firsts[label];
      if (label >= blocks_.total())
      {
        droppedCounts_[label - blocks_.total()] += count;
      }
      else if (count > 0)
      {
        const int holder = blocks_.holderOf(label);
        sender.departures += holder == subdomains.numberOf(subdomain) ? 0 : count;
        (subdomains.holds(holder) ? runs_ : byRank[subdomains.rankOf(holder)])
          .push_back({ subdomains.numberOf(subdomain), label, count, 0, 0 });
      }
    }
  }
  for (const auto& lists : { byRank, ranks.allToAll(byRank) })
  {
    for (const std::vector<Run>& runs : lists)
    {
      runs_.insert(runs_.end(), runs.begin(), runs.end());
    }
  }
  std::sort(runs_.begin(), runs_.end(),
    [](const Run& left, const Run& right)
    { return std::pair(left.sender, left.block) < std::pair(right.sender, right.block); });
  for (Run& run : runs_)
  {
    if (subdomains.holds(blocks_.holderOf(run.block)))
    {
      Index& arrived = arrivals_[blocks_.localOf(run.block)];
      run.firstSlot = std::exchange(arrived, arrived + run.count);
    }
  }
}

void CommunicationPlan::address(const std::vector<Index>& firstSlots,
  const std::vector<Index>& slots, const std::vector<bool>& direct,
  const std::vector<bool>& movedAsOne)
{
  const Subdomains& subdomains = blocks_.subdomains();
  std::vector<std::vector<Slot>> shifts(subdomains.size(), std::vector<Slot>(blocks_.total()));
  std::vector<Run> copied;
  for (Run run : runs_)
  {
    const int holder = blocks_.holderOf(run.block);
    run.firstSlot += subdomains.holds(holder) ? firstSlots[blocks_.localOf(run.block)] : 0;
    if (subdomains.holds(run.sender))
    {
      const int subdomain = subdomains.localOf(run.sender);
      Sender& sender = senders_[subdomain];
      sender.firstPacked = direct[subdomain] ? static_cast<Slot>(slots[subdomain]) : 0;
      const bool stays = direct[subdomain] && holder == run.sender;
      run.firstPacked = std::exchange(sender.packed, sender.packed + (stays ? 0 : run.count));
      const Index place = stays ? run.firstSlot : sender.firstPacked + run.firstPacked;
      if (place + run.count >= nowhere)
      {
        throw BadInput(text("A partition would hold or send ", place + run.count,
          " points, and the most is ", nowhere - 1, ". Use more blocks, partitions or ranks."));
      }
      shifts[subdomain][run.block] = static_cast<Slot>(place - sender.firsts[run.block]);
      if (stays)
      {
        continue;
      }
    }
    copied.push_back(run);
  }
  runs_ = std::move(copied);

  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    placeItems(subdomain, shifts[subdomain], !movedAsOne.empty() && movedAsOne[subdomain]);
  }
}

void CommunicationPlan::placeItems(
  int subdomain, const std::vector<Slot>& shifts, bool isMovedAsOne)
{
  Partition& partition = blocks_.subdomains()[subdomain];
  Sender& sender = senders_[subdomain];
  const Buffer<Slot> shiftsThere = partition.copyOf(shifts);
  const PlaceInBins kernel{ sender.chunks, partition.address(shiftsThere),
    static_cast<Slot>(blocks_.total()), bitsFor(blocks_.total() + 1) };
  if (!isMovedAsOne || partition.onHost() || blocks_.total() > mostTiledBins || kernel.chunks == 0)
  {
    launch(partition, kernel.chunks, kernel);
  }
  else if constexpr (builtWithCuda)
  {
    sender.inTile = partition.allocate<std::uint16_t>(items(subdomain));
    launchOnCuda(
      partition, Task<PlaceInTiles>{ { kernel, partition.address(sender.inTile) }, kernel.chunks });
  }
  sender.table = {};
}

Transfer::Transfer(const CommunicationPlan& plan, Index itemBytes)
  : plan_(plan)
  , subdomains_(plan.blocks().subdomains())
  , itemBytes_(itemBytes)
  , packed_(subdomains_.allocate<std::byte>(
      mapped(plan.senders_, [&](const auto& sender) { return sender.packed * itemBytes; })))
{
}

ScatterMap Transfer::scatterMap(int subdomain, const Buffer<std::byte>& array) const
{
  const Partition& partition = subdomains_[subdomain];
  const CommunicationPlan::Sender& sender = plan_.senders_[subdomain];
  return { partition.address(array), partition.address(packed_[subdomain]), sender.firstPacked,
    partition.address(sender.places), partition.address(sender.inTile) };
}

void Transfer::start(
  const PerSubdomain<std::byte>& from, const PerSubdomain<std::byte>& to, bool outward)
{
  std::vector<Transport::Copy> copies;
  for (const CommunicationPlan::Run& run : plan_.runs_)
  {
    const int holder = plan_.blocks().holderOf(run.block);
    copies.push_back(outward
        ? Transport::Copy{ run.sender, holder, run.firstPacked, run.firstSlot, run.count }
        : Transport::Copy{ holder, run.sender, run.firstSlot, run.firstPacked, run.count });
  }
  transport_.emplace(subdomains_, std::move(copies), Transport::Reach::AllRanks)
    .start(subdomains_.addresses(from), subdomains_.addresses(to), itemBytes_);
}

} // namespace halvix
