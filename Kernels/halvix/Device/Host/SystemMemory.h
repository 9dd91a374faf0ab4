// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

namespace halvix
{

class NodeShare;

/// The machine's memory, or the cap of this process's control group if that is less.
Index totalHostMemory();

/// What this process can still take before the system would kill it, or within its share.
Index availableHostMemory();

/// From now on the process takes only its share of what is available now. Null lifts the limit.
void limitHostMemory(const NodeShare* share);

/// The ranks that the limit is shared with, this one included.
int hostMemorySharers();

} // namespace halvix
