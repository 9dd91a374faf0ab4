// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <deque>
#include <vector>

namespace halvix
{

/// Downloads results in rounds, so that one round crosses PCIe while the next is computed. On the
/// host, kernels write straight to the destination and nothing is copied.
///
/// The queue must not outlive the destinations: its destructor waits for pending copies.
class DownloadQueue
{
public:
  /// Holds at most `capacity` bytes on the device, or one round if that is larger.
  DownloadQueue(Partition& partition, Index capacity);
  ~DownloadQueue();
  DownloadQueue(const DownloadQueue&) = delete;
  DownloadQueue& operator=(const DownloadQueue&) = delete;

  /// Starts a round of at most `copies` copies, with `bytes` in all.
  void open(Index bytes, Index copies);

  /// Returns the address at which this round's kernels write the data for `destination`.
  void* stage(void* destination, Index bytes);

  /// Ends the round: its copies follow the kernels launched so far.
  void send();

  /// Returns when all that was sent has arrived.
  void finish();

private:
  struct Copy
  {
    const void* source;
    Index bytes;
    void* destination;
  };

  struct Round
  {
    Buffer<std::byte> staged;
    Event arrived;
  };

  void retireOldestRound();

  Partition& partition_;
  Index capacity_;
  Index heldBytes_ = 0;
  Buffer<std::byte> staged_;
  Index stagedBytes_ = 0;
  std::vector<Copy> copies_;
  std::deque<Round> sent_;
};

} // namespace halvix
