// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/DownloadQueue.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cache.h"

namespace halvix
{

constexpr Index copyAlignment = 16;

DownloadQueue::~DownloadQueue()
{
  if (rounds_.size() > 1 || !rounds_.back().copies.empty())
  {
    partition_.drain();
  }
}

void DownloadQueue::open(Index bytes, Index copies)
{
  rounds_.back().bytes = bytes + (copies - 1) * copyAlignment;
  heldBytes_ += rounds_.back().bytes;
  stagedBytes_ = 0;
  while (rounds_.size() > 1 && heldBytes_ > capacity_)
  {
    retireOldestRound();
  }
}

void* DownloadQueue::stage(const Array& destination)
{
  if (partition_.canAddress(destination.location.gpu) || destination.size == 0)
  {
    // The round holds the array, since kernels may still write to it after an error.
    rounds_.back().copies.emplace_back(destination, nullptr);
    return destination.memory.get();
  }
  Round& round = rounds_.back();
  const Index offset = roundUp(stagedBytes_, copyAlignment);
  stagedBytes_ = offset + destination.bytes();
  if (stagedBytes_ > round.bytes)
  {
    throw InternalError(
      "A round of output outgrew its buffer. This is a fault in Halvix: please report it.");
  }
  if (!round.staged)
  {
    round.staged = partition_.allocate<std::byte>(round.bytes);
  }
  void* const address = partition_.address(round.staged) + offset;
  add(destination, { partition_.share(round.staged), address });
  return address;
}

void DownloadQueue::add(const Array& destination, std::shared_ptr<void> source)
{
  rounds_.back().copies.emplace_back(
    destination, destination.size > 0 ? std::move(source) : nullptr);
}

void DownloadQueue::send()
{
  partition_.wait(Stream::Download, partition_.record(Stream::Compute));
  for (const auto& [destination, source] : rounds_.back().copies)
  {
    if (source)
    {
      partition_.run().progress->advance();
      partition_.copy(Stream::Download, destination.memory.get(), destination.location.gpu,
        source.get(), partition_.gpu(), destination.bytes());
    }
  }
  rounds_.back().arrived = partition_.record(Stream::Download);
  rounds_.emplace_back();
}

void DownloadQueue::finish()
{
  while (rounds_.size() > 1)
  {
    retireOldestRound();
  }
}

void DownloadQueue::retireOldestRound()
{
  const Round& round = rounds_.front();
  partition_.finish(round.arrived);
  for (const auto& [destination, source] : round.copies)
  {
    if (const RunState& run = partition_.run(); run.cachesDownloads && source.use_count() > 0)
    {
      cache::addOutput(run.handover->scope, destination,
        { source, destination.type, destination.size, { partition_.gpu() } });
    }
  }
  heldBytes_ -= round.bytes;
  rounds_.pop_front();
}

} // namespace halvix
