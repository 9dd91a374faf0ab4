// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/CommunicationPlan.h"

namespace halvix
{

Transfer::Transfer(const CommunicationPlan& plan, Index itemBytes)
  : plan_(plan)
  , subdomains_(plan.blocks().subdomains())
  , itemBytes_(itemBytes)
  , sources_(subdomains_.size())
{
  for (int subdomain = 0; subdomain < subdomains_.size(); ++subdomain)
  {
    packed_.push_back(
      subdomains_[subdomain].allocate<std::byte>(plan.senders_[subdomain].packed * itemBytes));
  }
}

Transfer::~Transfer()
{
  // The buffers are freed on Compute, which may know nothing of a copy that is under way.
  if (copying_)
  {
    subdomains_.drain();
  }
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
  copying_ = true;
  std::vector<Event> ready(subdomains_.size());
  const auto readyOf = [&](int subdomain) -> const Event&
  {
    return ready[subdomain] =
             ready[subdomain] ? ready[subdomain] : subdomains_[subdomain].record(Stream::Compute);
  };
  const auto awaitOnce = [&](int subdomain, int source)
  {
    std::vector<int>& sources = sources_[subdomain];
    if (std::find(sources.rbegin(), sources.rend(), source) == sources.rend())
    {
      sources.push_back(source);
      subdomains_[subdomain].wait(Stream::Upload, readyOf(source));
    }
  };

  std::vector<Stretch> departing;
  for (const CommunicationPlan::Run& run : plan_.runs_)
  {
    std::pair source(run.sender, run.firstPacked * itemBytes_);
    std::pair target(plan_.blocks().holderOf(run.block), run.firstSlot * itemBytes_);
    if (!outward)
    {
      std::swap(source, target);
    }
    const int sender = subdomains_.localOf(source.first);
    const int receiver = subdomains_.localOf(target.first);
    const Index bytes = run.count * itemBytes_;
    if (!subdomains_.holds(target.first))
    {
      departing.push_back({ sender, subdomains_.address(from, sender) + source.second, bytes });
      sends_.push_back({ subdomains_.rankOf(target.first), departing.back().address, bytes });
      continue;
    }
    // The receiver's memory is only free once its own kernels so far are done.
    awaitOnce(receiver, receiver);
    if (subdomains_.holds(source.first))
    {
      awaitOnce(receiver, sender);
      subdomains_[receiver].copyFrom(
        subdomains_[sender], from[sender], source.second, to[receiver], target.second, bytes);
    }
    else
    {
      arriving_.push_back({ receiver, subdomains_.address(to, receiver) + target.second, bytes });
      receives_.push_back({ subdomains_.rankOf(source.first), arriving_.back().address, bytes });
    }
  }
  if (!subdomains_.team().onHost())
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
  for (int subdomain = 0; subdomain < subdomains_.size(); ++subdomain)
  {
    subdomains_[subdomain].wait(Stream::Download, subdomains_[subdomain].record(Stream::Compute));
  }
  auto message = sends_.begin();
  for (const Stretch& stretch : departing)
  {
    subdomains_[stretch.subdomain].copyToHost(
      Stream::Download, (message++)->data, stretch.address, stretch.bytes);
  }
}

void Transfer::finish()
{
  if (staged_)
  {
    subdomains_.finish(Stream::Download);
  }
  subdomains_.ranks().exchange(sends_, receives_);
  if (staged_)
  {
    auto message = receives_.begin();
    for (const Stretch& stretch : arriving_)
    {
      subdomains_[stretch.subdomain].copyFromHost(
        Stream::Upload, stretch.address, (message++)->data, stretch.bytes);
    }
  }

  // A subdomain must not write what it sent, or free it, while another still reads it.
  for (int subdomain = 0; subdomain < subdomains_.size(); ++subdomain)
  {
    const Event arrived =
      sources_[subdomain].empty() ? nullptr : subdomains_[subdomain].record(Stream::Upload);
    for (const int source : sources_[subdomain])
    {
      subdomains_[source].wait(Stream::Compute, arrived);
    }
  }
  if (staged_)
  {
    subdomains_.finish(Stream::Upload);
  }
  copying_ = false;
}

} // namespace halvix
