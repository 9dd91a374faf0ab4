// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Blocks.h"
#include "halvix/Comm/ScatterKernels.h"

#include <vector>

namespace halvix
{

/// A plan that takes each item of each subdomain to the block that it is labelled with. A block
/// gets its items in the order of their subdomains, and then of their places there. It is made on
/// the devices, at a cost that follows the items plus the blocks, and serves any number of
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

    /// In the sender's packed items and in the block's arrays. Each is known on its own rank.
    Index firstPacked;
    Index firstSlot;
  };

  /// Counts the items. Those with one of the `spareLabels` that follow the blocks' stay behind.
  CommunicationPlan(Blocks blocks, PerSubdomain<Slot> labels, int spareLabels = 0);

  [[nodiscard]] const Blocks& blocks() const { return blocks_; }

  /// For each of this rank's blocks.
  [[nodiscard]] const std::vector<Index>& arrivals() const { return arrivals_; }

  /// Those with an end on this rank, by sender and then by block. Direct ones leave when addressed.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  /// For each spare label, on this rank.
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
    /// Labels, until they are addressed.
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

/// One array's trip along a plan, either way. Within a process it goes from device to device,
/// with no wait on the host; between ranks a GPU's items pass through page-locked memory.
class Transfer
{
public:
  /// The plan and the arrays must outlive it.
  Transfer(const CommunicationPlan& plan, Index itemBytes);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// Where a subdomain's kernels put its items before send(), or find them after sendBack().
  [[nodiscard]] ScatterMap scatterMap(int subdomain, const Buffer<std::byte>& array) const;

  /// They start the copies, which kernels launched before finish() overlap.
  void send(const PerSubdomain<std::byte>& arrays) { start(packed_, arrays, true); }
  void sendBack(const PerSubdomain<std::byte>& arrays) { start(arrays, packed_, false); }

  /// Later kernels see what has arrived.
  void finish();

private:
  /// A run's bytes on one of this rank's subdomains.
  struct Stretch
  {
    int subdomain;
    std::byte* address;
    Index bytes;
  };

  void start(const PerSubdomain<std::byte>& from, const PerSubdomain<std::byte>& to, bool outward);
  void stage(const std::vector<Stretch>& departing);

  const CommunicationPlan& plan_;
  const Subdomains& subdomains_;
  Index itemBytes_;
  PerSubdomain<std::byte> packed_;

  /// For each subdomain, the subdomains that it copies from.
  std::vector<std::vector<int>> sources_;

  std::vector<Communicator::Message> sends_;
  std::vector<Communicator::Message> receives_;
  std::vector<Stretch> arriving_;
  std::shared_ptr<void> staged_;
  bool copying_ = false;
};

} // namespace halvix
