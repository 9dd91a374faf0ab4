// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Host/NodeShare.h"

#include "halvix/Device/Parallel.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>

namespace halvix
{
namespace
{

/// The number after `key` in a file of "key number" lines, or with no key its first number.
std::optional<Index> numberIn(const std::string& path, const std::string& key = {})
{
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key)
  {
  }
  Index number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The folders of this process's cgroups and of their ancestors, since any level may have a cap.
/// cgroup v2 has one unnamed hierarchy, and v1 has one for each controller.
std::vector<std::string> groupFolders(const std::string& root, const std::string& controller)
{
  std::vector<std::string> folders;
  std::ifstream membership(root + "/proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(membership, number, ':') && std::getline(membership, controllers, ':') &&
    std::getline(membership, path))
  {
    const bool isNamed =
      ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    const std::string hierarchy = root + "/sys/fs/cgroup" + (isNamed ? "/" + controller : "");
    bool hasMore = isNamed || controllers.empty();
    for (std::filesystem::path group = path; hasMore; group = group.parent_path())
    {
      folders.push_back(hierarchy + group.string());
      hasMore = group.has_relative_path();
    }
  }
  return folders;
}

/// In bytes.
std::vector<GroupCap> memoryCaps()
{
  // cgroup v1 writes a huge number for no cap.
  constexpr Index none = Index{ 1 } << 60;
  std::vector<GroupCap> caps;
  for (const std::string& folder : groupFolders("", "memory"))
  {
    for (const auto& [file, usedKey] :
      { std::pair("/memory.max", "anon"), std::pair("/memory.limit_in_bytes", "total_rss") })
    {
      if (const Index cap = numberIn(folder + file).value_or(none); cap < none)
      {
        const Index used = numberIn(folder + "/memory.stat", usedKey).value_or(0);
        caps.push_back({ folder, static_cast<double>(cap), static_cast<double>(used) });
      }
    }
  }
  return caps;
}

std::size_t hashOf(const std::string& name)
{
  return std::hash<std::string>()(name);
}

const std::vector<GroupCap>& ownProcessorCaps()
{
  static const auto* const caps = new std::vector(processorCaps());
  return *caps;
}

std::atomic<int> memorySharers{ 1 };
/// This limit applies only while `memorySharers` is above 1.
std::atomic<Index> mostResidentBytes{ 0 };

struct Room
{
  Index total = 0;
  Index available = 0;

  void capAt(Index cap, Index used, int sharers = 1)
  {
    total = std::min(total, cap);
    available = std::min(available, std::max<Index>(0, cap - used) / sharers);
  }
};

Index ownBytes(const char* kind)
{
  return numberIn("/proc/self/status", kind).value_or(0) * KiB;
}

/// Containers and batch schedulers cap memory with control groups or with resource limits.
Room roomWithinCaps(const NodeShare* share = nullptr)
{
  Room room{ sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) };
  const std::optional<Index> unused = numberIn("/proc/meminfo", "MemAvailable:");
  const Index swap = numberIn("/proc/meminfo", "SwapFree:").value_or(0);
  room.available = (unused ? (*unused + swap) * KiB : room.total) / (share ? share->ranks() : 1);
  for (const GroupCap& cap : memoryCaps())
  {
    room.capAt(static_cast<Index>(cap.amount), static_cast<Index>(cap.used),
      share ? share->ranksUnder(cap) : 1);
  }
  for (const auto& [resource, kind] :
    { std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:") })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && static_cast<Index>(limit.rlim_cur) > 0)
    {
      room.capAt(static_cast<Index>(limit.rlim_cur), ownBytes(kind));
    }
  }
  return room;
}

} // namespace

std::vector<GroupCap> processorCaps(const std::string& root)
{
  std::vector<GroupCap> caps;
  for (const std::string& folder : groupFolders(root, "cpu"))
  {
    double quota = 0;
    double period = 0;
    std::ifstream(folder + "/cpu.max") >> quota >> period;
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0)
    {
      caps.push_back({ folder, quota / period });
    }
  }
  return caps;
}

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
  if (share.ranks() > 1)
  {
    // The limit is fixed now, or the last ranks to allocate would get only part of what is left.
    mostResidentBytes = ownBytes("VmRSS:") + roomWithinCaps(&share).available;
  }
  memorySharers = share.ranks();
}

Index totalHostMemory()
{
  return roomWithinCaps().total;
}

Index availableHostMemory()
{
  Room room = roomWithinCaps();
  if (memorySharers > 1)
  {
    room.capAt(mostResidentBytes, ownBytes("VmRSS:"));
  }
  return room.available;
}

int hostMemorySharers()
{
  return memorySharers;
}

} // namespace halvix
