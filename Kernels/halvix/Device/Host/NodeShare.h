// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <sched.h>

#include <array>
#include <string>
#include <vector>

/// The cores and the memory that this process may use, given the other ranks on its machine and the
/// caps of containers and batch schedulers.
namespace halvix
{

/// A limit on all the processes of a control group together.
struct GroupCap
{
  std::string folder;
  double amount = 0;
  double used = 0;
};

/// In cores. Tests give another `root` of the file system.
std::vector<GroupCap> processorCaps(const std::string& root = "");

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

/// The machine's memory, or the lowest control-group cap or resource limit if that is less.
Index totalHostMemory();

/// The bytes that this process can still allocate within the system's limits and limitToShare().
Index availableHostMemory();

/// The number of ranks that divide the machine's memory, this one included.
int hostMemorySharers();

} // namespace halvix
