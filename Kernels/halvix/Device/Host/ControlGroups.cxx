// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Host/ControlGroups.h"

#include <filesystem>
#include <fstream>

namespace halvix
{
namespace
{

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

} // namespace

std::optional<Index> numberIn(const std::string& path, const std::string& key)
{
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key)
  {
  }
  Index number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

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

} // namespace halvix
