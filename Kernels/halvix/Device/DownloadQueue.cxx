// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/DownloadQueue.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Handover.h"

namespace halvix
{
namespace
{

constexpr Index copyAlignment = 16;

} // namespace

DownloadQueue::DownloadQueue(Partition& partition, Index capacity)
  : partition_(partition)
  , capacity_(capacity)
{
}

DownloadQueue::~DownloadQueue()
{
  if (heldBytes_ > 0)
  {
    partition_.drain();
  }
}

void DownloadQueue::open(Index bytes, Index copies)
{
  if (partition_.onHost())
  {
    return;
  }
  const Index padded = bytes + (copies - 1) * copyAlignment;
  while (!sent_.empty() && heldBytes_ + padded > capacity_)
  {
    retireOldestRound();
  }
  staged_ = partition_.allocate<std::byte>(padded);
  stagedBytes_ = 0;
  heldBytes_ += padded;
}

void* DownloadQueue::stage(void* destination, Index bytes)
{
  if (partition_.onHost() || bytes == 0)
  {
    return destination;
  }
  const Index offset = roundUp(stagedBytes_, copyAlignment);
  if (offset + bytes > staged_.size())
  {
    throw InternalError(
      "A round of output outgrew its buffer. This is a fault in Halvix: please report it.");
  }
  stagedBytes_ = offset + bytes;
  const std::shared_ptr<Handover>& handover = partition_.run().handingOver;
  void* const lasting = handover ? handover->place(partition_, destination, bytes) : nullptr;
  void* const source = lasting ? lasting : partition_.address(staged_) + offset;
  copies_.push_back({ source, bytes, destination });
  return source;
}

void DownloadQueue::send()
{
  if (!staged_)
  {
    return;
  }
  partition_.wait(Stream::Download, partition_.record(Stream::Compute));
  for (const Copy& copy : std::exchange(copies_, {}))
  {
    partition_.copyToHost(Stream::Download, copy.destination, copy.source, copy.bytes);
  }
  Event arrived = partition_.record(Stream::Download);
  Round& round = sent_.emplace_back();
  round = { std::move(staged_), std::move(arrived) };
}

void DownloadQueue::finish()
{
  while (!sent_.empty())
  {
    retireOldestRound();
  }
}

void DownloadQueue::retireOldestRound()
{
  partition_.finish(sent_.front().arrived);
  heldBytes_ -= sent_.front().staged.size();
  sent_.pop_front();
}

} // namespace halvix
