// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <deque>

namespace halvix
{

/// The one way by which results leave a partition for the caller's arrays, and enter the cache.
/// They go in rounds, so that one round crosses PCIe while the next is computed. Kernels write
/// straight to an array that they can address. The destructor waits for pending copies.
class DownloadQueue
{
public:
  /// Holds at most `capacity` bytes on the device, or one round if that is larger.
  explicit DownloadQueue(Partition& partition, Index capacity = 0)
    : partition_(partition)
    , capacity_(capacity)
  {
  }

  HALVIX_EXPORT ~DownloadQueue();

  DownloadQueue(const DownloadQueue&) = delete;
  DownloadQueue& operator=(const DownloadQueue&) = delete;

  /// Starts a round that stages at most `copies` arrays, with `bytes` in all.
  HALVIX_EXPORT void open(Index bytes, Index copies);

  /// Returns the address at which this round's kernels write the values of `destination`.
  HALVIX_EXPORT void* stage(const Array& destination);

  /// Adds values that are on the partition already to this round. Only if `source` owns its memory
  /// can it enter the cache, and then nothing may write to it again.
  HALVIX_EXPORT void add(const Array& destination, std::shared_ptr<void> source);

  /// Ends the round: its copies follow the kernels launched so far.
  HALVIX_EXPORT void send();

  /// Returns when all that was sent has arrived.
  HALVIX_EXPORT void finish();

private:
  struct Round
  {
    Index bytes = 0;
    Buffer<std::byte> staged{};

    /// Each destination, and its source.
    std::vector<std::pair<Array, std::shared_ptr<void>>> copies{};
    Event arrived{};
  };

  void retireOldestRound();

  Partition& partition_;
  Index capacity_;
  Index heldBytes_ = 0;
  Index stagedBytes_ = 0;

  /// The last round is the open one.
  std::deque<Round> rounds_ = std::deque<Round>(1);
};

} // namespace halvix
