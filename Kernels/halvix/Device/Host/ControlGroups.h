// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <optional>
#include <string>
#include <vector>

/// The caps that containers and batch schedulers put on a process.
namespace halvix
{

/// A limit on all the processes of a control group together.
struct GroupCap
{
  std::string folder;
  double amount = 0;
  double used = 0;
};

/// In bytes.
std::vector<GroupCap> memoryCaps();

/// In cores. Tests give another `root` of the file system.
std::vector<GroupCap> processorCaps(const std::string& root = "");

/// The number after `key` in a file of "key number" lines, or with no key its first number.
std::optional<Index> numberIn(const std::string& path, const std::string& key = {});

} // namespace halvix
