// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/Transport.h"

#include <algorithm>

namespace halvix
{

Transport::Transport(Subdomains subdomains, std::vector<Copy> copies, Reach reach)
  : subdomains_(std::move(subdomains))
  , copies_(std::move(copies))
  , reach_(reach)
{
}

Transport::~Transport()
{
  // Buffers are freed on Compute and the staging memory at once. Neither waits for a pending copy.
  if (isUnfinished_ || staged_)
  {
    subdomains_.drain();
  }
}

void Transport::drainIfUnfinished() const noexcept
{
  if (isUnfinished_)
  {
    subdomains_.drain();
  }
}

void Transport::start(const Addresses& from, const Addresses& to, Index itemBytes)
{
  if (staged_)
  {
    // The previous exchange's uploads must finish before the staging memory is reused.
    subdomains_.finish(Stream::Upload);
  }
  isUnfinished_ = true;
  sends_ = receives_ = {};
  sources_.assign(subdomains_.size(), {});
  std::vector<Event> computed(subdomains_.size());
  const auto awaitKernels = [&](int waiter, Stream stream, int source)
  {
    computed[source] =
      computed[source] ? computed[source] : subdomains_[source].record(Stream::Compute);
    subdomains_[waiter].wait(stream, computed[source]);
  };
  const auto awaitOnce = [&](int receiver, int source)
  {
    std::vector<int>& sources = sources_[receiver];
    if (std::find(sources.rbegin(), sources.rend(), source) == sources.rend())
    {
      sources.push_back(source);
      awaitKernels(receiver, Stream::Upload, source);
    }
  };
  const auto add = [&](Remote& remote, int other, int local, std::byte* address, Index bytes)
  {
    remote.messages.push_back({ subdomains_.rankOf(other), address, bytes });
    remote.places.emplace_back(local, address);
  };

  for (const Copy& copy : copies_)
  {
    const int sender = subdomains_.localOf(copy.sender);
    const int receiver = subdomains_.localOf(copy.receiver);
    const Index source = copy.senderOffset * itemBytes;
    const Index target = copy.receiverOffset * itemBytes;
    const Index bytes = copy.count * itemBytes;
    if (!subdomains_.holds(copy.receiver))
    {
      if (sends_.places.empty() || sends_.places.back().first != sender)
      {
        awaitKernels(sender, Stream::Download, sender);
      }
      add(sends_, copy.receiver, sender, from[sender] + source, bytes);
      continue;
    }
    // The receiver's earlier kernels may still be using the target memory.
    awaitOnce(receiver, receiver);
    if (subdomains_.holds(copy.sender))
    {
      awaitOnce(receiver, sender);
      subdomains_[receiver].copy(Stream::Upload, to[receiver] + target, subdomains_[receiver].gpu(),
        from[sender] + source, subdomains_[sender].gpu(), bytes);
    }
    else
    {
      add(receives_, copy.sender, receiver, to[receiver] + target, bytes);
    }
  }
  if (!subdomains_.team().onHost())
  {
    stageInHostMemory();
  }
}

void Transport::stageInHostMemory()
{
  Index bytes = 0;
  for (const Remote* const remote : { &sends_, &receives_ })
  {
    for (const Communicator::Message& message : remote->messages)
    {
      bytes += message.bytes;
    }
  }
  if (bytes > stagedBytes_)
  {
    staged_ = acquireHostMemory(bytes, Pages::Locked);
    stagedBytes_ = bytes;
  }
  auto* next = static_cast<std::byte*>(staged_.get());
  for (Remote* const remote : { &sends_, &receives_ })
  {
    for (Communicator::Message& message : remote->messages)
    {
      message.data = std::exchange(next, next + message.bytes);
    }
  }
  auto message = sends_.messages.begin();
  for (const auto& [local, address] : sends_.places)
  {
    subdomains_[local].copyToHost(Stream::Download, message->data, address, message->bytes);
    ++message;
  }
}

void Transport::finish()
{
  if (staged_)
  {
    subdomains_.finish(Stream::Download);
  }
  const Index run = subdomains_.team().run().number;
  reach_ == Reach::Neighbors ? subdomains_.ranks().exchangeWithNeighbors(sends_.messages,
                                 receives_.messages, std::exchange(lastRun_, run) != run)
                             : subdomains_.ranks().exchange(sends_.messages, receives_.messages);
  for (std::size_t index = 0; staged_ && index < receives_.places.size(); ++index)
  {
    const auto& [local, address] = receives_.places[index];
    const Communicator::Message& message = receives_.messages[index];
    subdomains_[local].copyFromHost(Stream::Upload, address, message.data, message.bytes);
  }

  // A subdomain must not overwrite what it sent, or free it, while another still reads it.
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    const Event arrived =
      sources_[local].empty() ? nullptr : subdomains_[local].record(Stream::Upload);
    for (const int source : sources_[local])
    {
      subdomains_[source].wait(Stream::Compute, arrived);
    }
  }
  isUnfinished_ = false;
}

} // namespace halvix
