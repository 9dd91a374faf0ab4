#include "halvix/Runtime/Host/SystemMemory.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace halvix
{
namespace
{

namespace fs = std::filesystem;

/// The number after `key` in a file of "key number" lines, or with no key its first number.
std::optional<Index> numberIn(const fs::path& path, const std::string& key = {})
{
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key)
  {
  }
  Index number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct Room
{
  Index total = std::numeric_limits<Index>::max();
  Index available = std::numeric_limits<Index>::max();
};

/// Containers and batch schedulers cap memory here, at any level of the version 2 hierarchy.
Room controlGroupRoom()
{
  const fs::path root = "/sys/fs/cgroup";
  const std::string prefix = "0::/";
  std::ifstream membership("/proc/self/cgroup");
  std::string line;
  while (std::getline(membership, line) && line.rfind(prefix, 0) != 0)
  {
  }
  Room room;
  for (fs::path group = membership ? line.substr(prefix.size()) : "";; group = group.parent_path())
  {
    if (const std::optional<Index> cap = numberIn(root / group / "memory.max"))
    {
      const Index used = numberIn(root / group / "memory.stat", "anon").value_or(0);
      room.total = std::min(room.total, *cap);
      room.available = std::min(room.available, std::max<Index>(0, *cap - used));
    }
    if (!group.has_relative_path())
    {
      return room;
    }
  }
}

} // namespace

Index totalHostMemory()
{
  return std::min<Index>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), controlGroupRoom().total);
}

Index availableHostMemory()
{
  const std::optional<Index> unused = numberIn("/proc/meminfo", "MemAvailable:");
  if (!unused)
  {
    return totalHostMemory();
  }
  const Index swap = numberIn("/proc/meminfo", "SwapFree:").value_or(0);
  return std::min((*unused + swap) * KiB, controlGroupRoom().available);
}

} // namespace halvix
