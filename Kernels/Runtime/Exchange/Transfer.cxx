#include "halvix/Runtime/Exchange/Shipment.h"

namespace halvix
{

Transfer::Transfer(const Shipment& shipment, Index itemBytes)
  : shipment_(shipment)
  , shards_(shipment.blocks().shards())
  , itemBytes_(itemBytes)
  , sources_(shards_.size())
{
  for (int shard = 0; shard < shards_.size(); ++shard)
  {
    packed_.push_back(
      shards_[shard].allocate<std::byte>(shipment.senders_[shard].packed * itemBytes));
  }
}

Transfer::~Transfer()
{
  // The buffers are freed on Compute, which may know nothing of a copy that is under way.
  if (copying_)
  {
    shards_.drain();
  }
}

Berths Transfer::berths(int shard, const Buffer<std::byte>& array) const
{
  const Partition& partition = shards_[shard];
  const Shipment::Sender& sender = shipment_.senders_[shard];
  return { partition.address(array), partition.address(packed_[shard]), sender.firstPacked,
    partition.address(sender.places), partition.address(sender.inTile) };
}

void Transfer::start(const Spread<std::byte>& from, const Spread<std::byte>& to, bool outward)
{
  copying_ = true;
  std::vector<Event> ready(shards_.size());
  const auto readyOf = [&](int shard) -> const Event&
  { return ready[shard] = ready[shard] ? ready[shard] : shards_[shard].record(Lane::Compute); };
  const auto awaitOnce = [&](int shard, int source)
  {
    std::vector<int>& sources = sources_[shard];
    if (std::find(sources.rbegin(), sources.rend(), source) == sources.rend())
    {
      sources.push_back(source);
      shards_[shard].wait(Lane::Upload, readyOf(source));
    }
  };

  std::vector<Stretch> departing;
  for (const Shipment::Run& run : shipment_.runs_)
  {
    std::pair source(run.sender, run.firstPacked * itemBytes_);
    std::pair target(shipment_.blocks().holderOf(run.block), run.firstSlot * itemBytes_);
    if (!outward)
    {
      std::swap(source, target);
    }
    const int sender = shards_.localOf(source.first);
    const int receiver = shards_.localOf(target.first);
    const Index bytes = run.count * itemBytes_;
    if (!shards_.holds(target.first))
    {
      departing.push_back({ sender, shards_.address(from, sender) + source.second, bytes });
      sends_.push_back({ shards_.rankOf(target.first), departing.back().address, bytes });
      continue;
    }
    // The receiver's memory is only free once its own kernels so far are done.
    awaitOnce(receiver, receiver);
    if (shards_.holds(source.first))
    {
      awaitOnce(receiver, sender);
      shards_[receiver].copyFrom(
        shards_[sender], from[sender], source.second, to[receiver], target.second, bytes);
    }
    else
    {
      arriving_.push_back({ receiver, shards_.address(to, receiver) + target.second, bytes });
      receives_.push_back({ shards_.rankOf(source.first), arriving_.back().address, bytes });
    }
  }
  if (!shards_.team().onHost())
  {
    stage(departing);
  }
}

void Transfer::stage(const std::vector<Stretch>& departing)
{
  Index bytes = 0;
  for (const auto* messages : { &sends_, &receives_ })
  {
    for (const Communicator::Message& message : *messages)
    {
      bytes += message.bytes;
    }
  }
  if (bytes == 0)
  {
    return;
  }
  staged_ = acquireHostMemory(bytes, Pages::Locked);
  auto* next = static_cast<std::byte*>(staged_.get());
  for (auto* messages : { &sends_, &receives_ })
  {
    for (Communicator::Message& message : *messages)
    {
      message.data = std::exchange(next, next + message.bytes);
    }
  }
  for (int shard = 0; shard < shards_.size(); ++shard)
  {
    shards_[shard].wait(Lane::Download, shards_[shard].record(Lane::Compute));
  }
  auto message = sends_.begin();
  for (const Stretch& stretch : departing)
  {
    shards_[stretch.shard].copyToHost(
      Lane::Download, (message++)->data, stretch.address, stretch.bytes);
  }
}

void Transfer::finish()
{
  if (staged_)
  {
    shards_.finish(Lane::Download);
  }
  shards_.peers().exchange(sends_, receives_);
  if (staged_)
  {
    auto message = receives_.begin();
    for (const Stretch& stretch : arriving_)
    {
      shards_[stretch.shard].copyFromHost(
        Lane::Upload, stretch.address, (message++)->data, stretch.bytes);
    }
  }

  // A shard must not write what it sent, or free it, while another still reads it.
  for (int shard = 0; shard < shards_.size(); ++shard)
  {
    const Event arrived = sources_[shard].empty() ? nullptr : shards_[shard].record(Lane::Upload);
    for (const int source : sources_[shard])
    {
      shards_[source].wait(Lane::Compute, arrived);
    }
  }
  if (staged_)
  {
    shards_.finish(Lane::Upload);
  }
  copying_ = false;
}

} // namespace halvix
