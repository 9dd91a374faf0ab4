// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Host/ControlGroups.h"

#include <sched.h>

#include <array>

/// How the ranks on one machine divide its cores and its memory.
namespace halvix
{

/// What a process draws on, as it tells the other ranks.
struct NodeClaim
{
  std::size_t machine = 0;
  cpu_set_t cores{};
  /// Its control groups that have a cap.
  std::array<std::size_t, 8> groups{};
};

NodeClaim claimOfThisProcess(const std::vector<GroupCap>& caps);

/// The claims of all ranks, as one of them sees them.
class NodeShare
{
public:
  NodeShare(const NodeClaim& own, const std::vector<NodeClaim>& all);

  /// The ranks on this machine.
  [[nodiscard]] int ranks() const { return static_cast<int>(neighbors_.size()); }

  /// Those of them that a cap holds for.
  [[nodiscard]] int ranksUnder(const GroupCap& cap) const;

  /// Each core counts for the ranks that may run on it, in equal parts. VTK_SMP_MAX_THREADS,
  /// OMP_NUM_THREADS and the caps lower the result.
  [[nodiscard]] int threads(const std::vector<GroupCap>& processorCaps) const;

private:
  NodeClaim own_;
  std::vector<NodeClaim> neighbors_;
};

/// The threads of a process that shares with no other.
int threadsWhenAlone();

/// What this process draws on, with all of its control groups that have a cap.
NodeClaim claimOfThisProcess();

/// Limits this process's threads and host memory to its share, until the next call.
void limitToShare(const NodeShare& share);

} // namespace halvix
