// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Blocks.h"
#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Comm/Transport.h"

#include <optional>
#include <vector>

namespace halvix
{

/// Takes each item of each subdomain to the block that the item is labelled with. A block gets its
/// items in the order of their subdomains, and then of their places there, so the move is a stable
/// sort. The plan is made on the devices, in a time that grows with the items plus the blocks. It
/// serves any number of Transfers.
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

  /// Counts the items. After the blocks' numbers come `spareLabels` more labels, whose items are
  /// dropped.
  CommunicationPlan(Blocks blocks, PerSubdomain<Slot> labels, int spareLabels = 0);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }

  /// How many items each of this rank's blocks gets.
  [[nodiscard]] const std::vector<Index>& arrivals() const { return arrivals_; }

  /// The runs with an end on this rank, by sender and then by block. address() removes those that
  /// need no copy.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  /// How many of this rank's items have each spare label.
  [[nodiscard]] const std::vector<Index>& leftBehind() const { return leftBehind_; }

  /// A subdomain's items, and those of them that go to another subdomain.
  [[nodiscard]] Index items(int subdomain) const { return senders_[subdomain].places.size(); }
  [[nodiscard]] Index departures(int subdomain) const { return senders_[subdomain].departures; }

  /// Says where each of this rank's blocks takes its arrivals, in arrays with `slots` for each
  /// subdomain. A subdomain that is `direct` writes the items that stay on it straight to their
  /// slots. One that is `movedAsOne` promises to move all its items with a single MoveItems, which
  /// is then quicker.
  void address(const std::vector<Index>& firstSlots, const std::vector<Index>& slots,
    const std::vector<bool>& direct, const std::vector<bool>& movedAsOne = {});

private:
  friend class Transfer;

  struct Sender
  {
    /// Each item's label, until address() replaces it by the item's place in the ScatterMap.
    Buffer<Slot> places;

    Buffer<std::uint8_t> inTile;
    BinChunks chunks{};
    Buffer<Slot> table;

    /// Where each label would start if the items were sorted, and then their number.
    std::vector<Slot> firsts;

    Index departures = 0;
    Index packed = 0;
    Slot firstPacked = 0;
  };

  void countLabels(PerSubdomain<Slot> labels, int bins);
  void announceRuns();

  Blocks blocks_;
  std::vector<Sender> senders_;
  std::vector<Run> runs_;
  std::vector<Index> arrivals_;
  std::vector<Index> leftBehind_;
};

/// Moves one array along a plan, forwards or backwards, once.
class Transfer
{
public:
  /// The plan and the arrays must outlive it.
  Transfer(const CommunicationPlan& plan, Index itemBytes);

  /// Where a subdomain's kernels put its items before send(), or find them after sendBack().
  [[nodiscard]] ScatterMap scatterMap(int subdomain, const Buffer<std::byte>& array) const;

  /// Both start the copies, which kernels launched before finish() overlap.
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
