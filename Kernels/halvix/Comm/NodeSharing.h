// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Communicator.h"
#include "halvix/Core/Execution.h"

#include <string>
#include <vector>

/// Which ranks draw on the same cores, memory and GPUs. Nothing here makes a CUDA call, since a
/// rank may never need one.
namespace halvix
{

/// The cards that a process may use, as text for the other ranks. Schedulers hide the rest by
/// CUDA_VISIBLE_DEVICES, or by denying or leaving out their files in `deviceFolder`.
std::string viewOfGpus(const std::vector<int>& devices, const std::string& deviceFolder = "/dev");

/// How many views that differ from `own` may use the busiest of its cards.
int mostOtherSharers(const std::string& own, const std::vector<std::string>& views);

/// Sets `nodeRank` and `nodeRanks` by the ranks with the same view, and `otherSharers` by the rest.
/// All ranks call this.
HALVIX_EXPORT void placeAmongSharers(Execution& execution, Communicator& ranks);

/// Limits this process's threads and host memory to its share of its node, until the next call. All
/// ranks call this.
HALVIX_EXPORT void shareNode(Communicator& ranks);

} // namespace halvix
