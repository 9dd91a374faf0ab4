#pragma once

#include "halvix/Runtime/Basics.h"

namespace halvix
{

/// The machine's memory, or the cap of this process's control group if that is less.
Index totalHostMemory();

/// What this process can still take before the system would kill it.
Index availableHostMemory();

} // namespace halvix
