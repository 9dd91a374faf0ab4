#pragma once

#include "halvix/Runtime/Partition.h"

#include <deque>
#include <vector>

namespace halvix
{

/// Carries results to host memory in rounds, so that one round crosses the link while the next is
/// computed. On the host, kernels write straight to the destination and nothing is copied.
///
/// It must not outlive the destinations: its destructor waits for copies still under way.
class Outbox
{
public:
  /// Holds at most `capacity` bytes on the device, or one round if that is larger.
  Outbox(Partition& partition, Index capacity);
  ~Outbox();
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  /// Starts a round of at most `parcels` parcels, with `bytes` in all.
  void open(Index bytes, Index parcels);

  /// Where this round's kernels write what belongs at `destination`.
  void* stage(void* destination, Index bytes);

  /// Ends the round: its copies follow the kernels launched so far.
  void send();

  /// Returns when all that was sent has arrived.
  void finish();

private:
  struct Parcel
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
  std::vector<Parcel> parcels_;
  std::deque<Round> sent_;
};

} // namespace halvix
