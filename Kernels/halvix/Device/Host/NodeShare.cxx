// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Host/NodeShare.h"

#include "halvix/Device/Host/SystemMemory.h"
#include "halvix/Device/Parallel.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string>

namespace halvix
{
namespace
{

std::size_t hashOf(const std::string& name)
{
  return std::hash<std::string>()(name);
}

const std::vector<GroupCap>& ownProcessorCaps()
{
  static const auto* const caps = new std::vector(processorCaps());
  return *caps;
}

} // namespace

NodeClaim claimOfThisProcess(const std::vector<GroupCap>& caps)
{
  NodeClaim claim;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  claim.machine = hashOf(host.data());
  // Use the main thread's affinity, since the calling thread may be pinned to one core.
  if (sched_getaffinity(getpid(), sizeof claim.cores, &claim.cores) != 0)
  {
    // The machine has more cores than the set holds.
    std::memset(&claim.cores, 0xFF, sizeof claim.cores);
  }
  for (std::size_t index = 0; index < std::min(caps.size(), claim.groups.size()); ++index)
  {
    claim.groups[index] = hashOf(caps[index].folder);
  }
  return claim;
}

NodeShare::NodeShare(const NodeClaim& own, const std::vector<NodeClaim>& all)
  : own_(own)
{
  std::copy_if(all.begin(), all.end(), std::back_inserter(neighbors_),
    [&](const NodeClaim& claim) { return claim.machine == own.machine; });
}

int NodeShare::ranksUnder(const GroupCap& cap) const
{
  const std::size_t group = hashOf(cap.folder);
  const auto isMember = [&](const NodeClaim& claim)
  { return std::find(claim.groups.begin(), claim.groups.end(), group) != claim.groups.end(); };
  return std::max(
    1, static_cast<int>(std::count_if(neighbors_.begin(), neighbors_.end(), isMember)));
}

int NodeShare::threads(const std::vector<GroupCap>& processorCaps) const
{
  // The epsilon keeps sums such as 1/3 + 1/3 + 1/3 from being rounded down.
  double most = 1e-6;
  for (int core = 0; core < CPU_SETSIZE; ++core)
  {
    const auto mayUse = [&](const NodeClaim& claim) { return CPU_ISSET(core, &claim.cores); };
    if (mayUse(own_))
    {
      most += 1 / static_cast<double>(std::count_if(neighbors_.begin(), neighbors_.end(), mayUse));
    }
  }
  for (const GroupCap& cap : processorCaps)
  {
    most = std::min(most, std::ceil(cap.amount) / ranksUnder(cap));
  }
  for (const char* variable : { "VTK_SMP_MAX_THREADS", "OMP_NUM_THREADS" })
  {
    const char* const value = std::getenv(variable);
    const long limit = value ? std::strtol(value, nullptr, 10) : 0;
    most = limit > 0 ? std::min(most, static_cast<double>(limit)) : most;
  }
  return std::max(1, static_cast<int>(most));
}

int threadsWhenAlone()
{
  const NodeClaim own = claimOfThisProcess({});
  return NodeShare(own, { own }).threads(ownProcessorCaps());
}

NodeClaim claimOfThisProcess()
{
  std::vector<GroupCap> caps = memoryCaps();
  caps.insert(caps.end(), ownProcessorCaps().begin(), ownProcessorCaps().end());
  return claimOfThisProcess(caps);
}

void limitToShare(const NodeShare& share)
{
  limitHostThreads(share.threads(ownProcessorCaps()));
  limitHostMemory(share.ranks() > 1 ? &share : nullptr);
}

} // namespace halvix
