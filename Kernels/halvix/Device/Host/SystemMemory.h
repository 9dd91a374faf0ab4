// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

namespace halvix
{

class NodeShare;

/// The machine's memory, or the lowest control-group cap or resource limit if that is less.
Index totalHostMemory();

/// The bytes that this process can still allocate within the system's limits and limitHostMemory().
Index availableHostMemory();

/// Limits the process to its part of the memory that is available now. Null lifts the limit.
void limitHostMemory(const NodeShare* share);

/// The number of ranks that divide the machine's memory, this one included.
int hostMemorySharers();

} // namespace halvix
