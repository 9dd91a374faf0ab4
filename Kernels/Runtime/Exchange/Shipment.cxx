#include "halvix/Runtime/Exchange/Shipment.h"

#include "halvix/Runtime/Errors.h"

namespace halvix
{

Shipment::Shipment(Blocks blocks, Spread<Slot> labels, int spareLabels)
  : blocks_(std::move(blocks))
  , senders_(blocks_.shards().size())
  , arrivals_(blocks_.size())
  , leftBehind_(spareLabels)
{
  countLabels(std::move(labels), blocks_.total() + spareLabels);
  announceRuns();
}

void Shipment::countLabels(Spread<Slot> labels, int bins)
{
  const Pieces& shards = blocks_.shards();
  Spread<Slot> firsts;
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    Partition& partition = shards[shard];
    Sender& sender = senders_[shard];
    sender.places = std::move(labels[shard]);
    const Index shortest = partition.onHost() ? 64 * KiB : 2 * KiB;
    const Index length = roundUp(8 * Index{ std::max(bins, 1) }, shortest);
    const Index chunks = divideUp(items(shard), length);
    sender.table = partition.allocateZeros<Slot>(bins * chunks + 1);
    sender.chunks = { partition.address(sender.places), items(shard), length, chunks,
      static_cast<Slot>(bins), partition.address(sender.table) };
    launch(partition, chunks, CountBins{ sender.chunks });
    exclusiveSum(partition, sender.table);
    firsts.push_back(partition.allocate<Slot>(bins + 1));
    launch(partition, bins + 1, ReadFirstsOfBins{ sender.chunks, shards.address(firsts, shard) });
  }
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    senders_[shard].firsts = shards[shard].read(firsts[shard]);
  }
}

void Shipment::announceRuns()
{
  const Pieces& shards = blocks_.shards();
  const Peers peers = shards.peers();
  std::vector<std::vector<Run>> byRank(peers.size());
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    Sender& sender = senders_[shard];
    for (int label = 0; label + 1 < static_cast<int>(sender.firsts.size()); ++label)
    {
      const Index count = sender.firsts[label + 1] - sender.firsts[label];
      if (label >= blocks_.total())
      {
        leftBehind_[label - blocks_.total()] += count;
      }
      else if (count > 0)
      {
        const int holder = blocks_.holderOf(label);
        sender.departures += holder == shards.numberOf(shard) ? 0 : count;
        (shards.holds(holder) ? runs_ : byRank[shards.rankOf(holder)])
          .push_back({ shards.numberOf(shard), label, count, 0, 0 });
      }
    }
  }
  for (const auto& lists : { byRank, peers.allToAll(byRank) })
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
    if (shards.holds(blocks_.holderOf(run.block)))
    {
      Index& arrived = arrivals_[blocks_.localOf(run.block)];
      run.firstSlot = std::exchange(arrived, arrived + run.count);
    }
  }
}

void Shipment::address(const std::vector<Index>& firstSlots, const std::vector<Index>& slots,
  const std::vector<bool>& direct, const std::vector<bool>& movedAsOne)
{
  const Pieces& shards = blocks_.shards();
  std::vector<std::vector<Slot>> shifts(shards.size(), std::vector<Slot>(blocks_.total()));
  std::vector<Run> copied;
  for (Run run : runs_)
  {
    const int holder = blocks_.holderOf(run.block);
    run.firstSlot += shards.holds(holder) ? firstSlots[blocks_.localOf(run.block)] : 0;
    if (shards.holds(run.sender))
    {
      const int shard = shards.localOf(run.sender);
      Sender& sender = senders_[shard];
      sender.firstPacked = direct[shard] ? static_cast<Slot>(slots[shard]) : 0;
      const bool stays = direct[shard] && holder == run.sender;
      run.firstPacked = std::exchange(sender.packed, sender.packed + (stays ? 0 : run.count));
      const Index place = stays ? run.firstSlot : sender.firstPacked + run.firstPacked;
      if (place + run.count >= nowhere)
      {
        throw BadInput(text("A partition would hold or send ", place + run.count,
          " points, and the most is ", nowhere - 1, ". Use more blocks, partitions or ranks."));
      }
      shifts[shard][run.block] = static_cast<Slot>(place - sender.firsts[run.block]);
      if (stays)
      {
        continue;
      }
    }
    copied.push_back(run);
  }
  runs_ = std::move(copied);

  for (int shard = 0; shard < shards.size(); ++shard)
  {
    Partition& partition = shards[shard];
    Sender& sender = senders_[shard];
    if (!movedAsOne.empty() && movedAsOne[shard] && !partition.onHost() &&
      blocks_.total() <= mostTiledBins)
    {
      sender.inTile = partition.allocate<std::uint8_t>(items(shard));
    }
    const Buffer<Slot> shiftsThere = partition.copyOf(shifts[shard]);
    launch(partition, sender.chunks.chunks,
      PlaceInBins{ sender.chunks, partition.address(shiftsThere),
        static_cast<Slot>(blocks_.total()), bitsFor(blocks_.total()),
        partition.address(sender.inTile) });
    sender.table = {};
  }
}

} // namespace halvix
