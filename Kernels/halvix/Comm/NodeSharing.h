// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Communicator.h"
#include "halvix/Core/Execution.h"

#include <string>
#include <vector>

/// Finds the ranks that use the same cores, memory and GPUs. Nothing here makes a CUDA call, since
/// a rank may never need CUDA.
namespace halvix
{

/// This process's view: a text that tells other ranks which GPUs it may use. Schedulers hide GPUs
/// with CUDA_VISIBLE_DEVICES, or by making their files in `deviceFolder` absent or inaccessible.
std::string viewOfGpus(const std::vector<int>& devices, const std::string& deviceFolder = "/dev");

/// The largest number of views, other than those equal to `own`, that may use any one GPU of `own`.
int mostOtherSharers(const std::string& own, const std::vector<std::string>& views);

/// Sets `nodeRank` and `nodeRanks` from the ranks with the same view, and `otherSharers` from the
/// other ranks. All ranks call this.
HALVIX_EXPORT void placeAmongSharers(Execution& execution, Communicator& ranks);

/// Limits this process's threads and host memory to its part of the node, until the next call. All
/// ranks call this.
HALVIX_EXPORT void shareNode(Communicator& ranks);

} // namespace halvix
