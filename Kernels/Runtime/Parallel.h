#pragma once

#include "halvix/Runtime/Basics.h"

#include <functional>

namespace halvix
{

/// The threads that host loops run on.
HALVIX_EXPORT int hostThreads();

/// Calls `body(begin, end)` on the host's cores, over ranges of at most `grain` that tile [0,
/// count).
HALVIX_EXPORT void parallelFor(
  Index count, Index grain, const std::function<void(Index, Index)>& body);

/// A grain for loops that do a few instructions an element.
constexpr Index lightGrain = 64 * KiB;

} // namespace halvix
