// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"

#include <vector>

namespace halvix
{

/// Copies ranges of items between the buffers of subdomains. All data that halo exchanges and
/// redistributions move takes this one path. Within a process it goes from device to device, with
/// no wait on the host. Between ranks, a GPU's items pass through page-locked memory.
///
/// All ranks make the same calls. Destroy a transport before the buffers that it copies.
class Transport
{
public:
  /// `count` consecutive items. The subdomains are numbered across ranks, and each offset need only
  /// be right on the rank that holds its subdomain.
  struct Copy
  {
    int sender;
    int receiver;
    Index senderOffset;
    Index receiverOffset;
    Index count;
  };

  /// With `Neighbors`, only the first exchange of a run synchronises all ranks.
  enum class Reach
  {
    AllRanks,
    Neighbors
  };

  /// `copies` are those that this rank sends or receives. Any two ranks must list the copies
  /// between them in the same order.
  HALVIX_EXPORT Transport(Subdomains subdomains, std::vector<Copy> copies, Reach reach);
  HALVIX_EXPORT ~Transport();
  Transport(Transport&&) noexcept = default;
  Transport& operator=(Transport&&) = delete;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  /// Sends what the kernels so far wrote. Kernels launched before finish() overlap the copies.
  HALVIX_EXPORT void start(const Addresses& from, const Addresses& to, Index itemBytes);

  /// Later kernels see what has arrived, and may overwrite what was sent.
  HALVIX_EXPORT void finish();

  /// Waits for pending copies if an exception came between start() and finish().
  void drainIfUnfinished() const noexcept;

private:
  /// The messages to or from other ranks, and for each its local subdomain and its address there.
  struct Remote
  {
    std::vector<Communicator::Message> messages;
    std::vector<std::pair<int, std::byte*>> places;
  };

  void stageInHostMemory();

  Subdomains subdomains_;
  std::vector<Copy> copies_;
  Reach reach_;

  /// For each local receiver, the local subdomains whose kernels its Upload stream waits for.
  std::vector<std::vector<int>> sources_;
  Remote sends_;
  Remote receives_;
  std::shared_ptr<void> staged_;
  Index stagedBytes_ = 0;
  Index lastRun_ = -1;
  bool isUnfinished_ = false;
};

} // namespace halvix
