// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Host/ControlGroups.h"

#include <sched.h>

#include <array>

/// How the ranks on one machine divide its cores and its memory.
namespace halvix
{

/// The machine, cores and control groups that a process uses. The ranks exchange these.
struct NodeClaim
{
  std::size_t machine = 0;
  cpu_set_t cores{};
  /// Hashes of the folders of the process's control groups that have a cap.
  std::array<std::size_t, 8> groups{};
};

NodeClaim claimOfThisProcess(const std::vector<GroupCap>& caps);

/// One rank's part of its machine, computed from the NodeClaims of all ranks.
class NodeShare
{
public:
  NodeShare(const NodeClaim& own, const std::vector<NodeClaim>& all);

  /// The ranks on this machine.
  [[nodiscard]] int ranks() const { return static_cast<int>(neighbors_.size()); }

  /// The number of ranks on this machine that the cap applies to.
  [[nodiscard]] int ranksUnder(const GroupCap& cap) const;

  /// This rank's number of threads. Each core is split equally among the ranks that may run on it.
  /// VTK_SMP_MAX_THREADS, OMP_NUM_THREADS and the caps can lower the result.
  [[nodiscard]] int threads(const std::vector<GroupCap>& processorCaps) const;

private:
  NodeClaim own_;
  std::vector<NodeClaim> neighbors_;
};

/// The number of threads for a process that is the only rank on its machine.
int threadsWhenAlone();

/// This process's NodeClaim, with its control groups that cap memory or processors.
NodeClaim claimOfThisProcess();

/// Limits this process's threads and host memory to its part of the machine, until the next call.
void limitToShare(const NodeShare& share);

} // namespace halvix
