// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Blocks.h"
#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Comm/Transport.h"

#include <optional>
#include <vector>

namespace halvix
{

/// Sends each item of each subdomain to the block that the item is labelled with. A block receives
/// its items ordered by subdomain and then by index, so the move is a stable sort. The plan is
/// built on the devices, in time linear in the items plus the blocks, and serves any number of
/// Transfers.
///
/// All ranks make the same calls.
class CommunicationPlan
{
public:
  /// What one subdomain sends to one block.
  struct Run
  {
    int sender;
    int block;
    Index count;

    /// The run's start among the sender's packed items, and in the receiver's arrays. Each is known
    /// only on the rank that it concerns.
    Index firstPacked;
    Index firstSlot;
  };

  /// Counts the items of each label. Labels are global block numbers, followed by `spareLabels`
  /// further values whose items are dropped.
  CommunicationPlan(Blocks blocks, PerSubdomain<Slot> labels, int spareLabels = 0);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }

  /// How many items each of this rank's blocks gets.
  [[nodiscard]] const std::vector<Index>& arrivals() const { return arrivals_; }

  /// The runs that this rank sends or receives, sorted by sender and then by block. address()
  /// removes the runs that need no copy.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  /// How many of this rank's items have each spare label.
  [[nodiscard]] const std::vector<Index>& droppedCounts() const { return droppedCounts_; }

  /// The number of a subdomain's items, and the number that go to another subdomain.
  [[nodiscard]] Index items(int subdomain) const { return senders_[subdomain].places.size(); }
  [[nodiscard]] Index departures(int subdomain) const { return senders_[subdomain].departures; }

  /// Assigns each item its destination. Local block b receives from index `firstSlots[b]` on, and
  /// the array of subdomain s has `slots[s]` entries. If `direct[s]`, items that stay on s are
  /// written straight to that array. `movedAsOne[s]` promises that a single MoveItems moves all
  /// items of s, which is then faster.
  void address(const std::vector<Index>& firstSlots, const std::vector<Index>& slots,
    const std::vector<bool>& direct, const std::vector<bool>& movedAsOne = {});

private:
  friend class Transfer;

  struct Sender
  {
    /// Each item's label, until address() replaces it by the item's place in the ScatterMap.
    Buffer<Slot> places;

    Buffer<std::uint16_t> inTile;
    BinChunks chunks{};
    Buffer<Slot> table;

    /// Where each label would start if the items were sorted, followed by the number of items.
    std::vector<Slot> firsts;

    Index departures = 0;
    Index packed = 0;
    Slot firstPacked = 0;
  };

  void countLabels(PerSubdomain<Slot> labels, int bins);
  void announceRuns();
  void placeItems(int subdomain, const std::vector<Slot>& shifts, bool isMovedAsOne);

  Blocks blocks_;
  std::vector<Sender> senders_;
  std::vector<Run> runs_;
  std::vector<Index> arrivals_;
  std::vector<Index> droppedCounts_;
};

/// Moves one array along a plan, forwards or backwards, once.
class Transfer
{
public:
  /// The plan and the arrays must outlive the Transfer.
  Transfer(const CommunicationPlan& plan, Index itemBytes);

  /// Where a subdomain's kernels put its items before send(), or find them after sendBack().
  [[nodiscard]] ScatterMap scatterMap(int subdomain, const Buffer<std::byte>& array) const;

  /// Both start the copies, which overlap any kernels launched before finish().
  void send(const PerSubdomain<std::byte>& arrays) { start(packed_, arrays, true); }
  void sendBack(const PerSubdomain<std::byte>& arrays) { start(arrays, packed_, false); }

  /// Later kernels see what has arrived.
  void finish() { transport_->finish(); }

private:
  void start(const PerSubdomain<std::byte>& from, const PerSubdomain<std::byte>& to, bool outward);

  const CommunicationPlan& plan_;
  const Subdomains& subdomains_;
  Index itemBytes_;
  PerSubdomain<std::byte> packed_;
  std::optional<Transport> transport_;
};

} // namespace halvix
