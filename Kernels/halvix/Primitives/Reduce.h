// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Launch.h"

namespace halvix
{

// A reduction is a kernel with `HALVIX_PORTABLE void operator()(Index, Value&) const`, which adds
// one index to a Value. A Value starts as Value{}, and has `merge(const Value&)`. The order of
// merging depends on the count alone, so the same call gives the same bits.

constexpr Index mostReducingBlocks = 2048;

template <class Kernel>
typename Kernel::Value reduceOnHost(Partition& partition, const Task<Kernel>& task);

/// Writes the total to values[0], and uses the next mostReducingBlocks values as scratch.
/// `*finishedBlocks` must be zero, and is zero again afterwards.
template <class Kernel>
void reduceOnCuda(Partition& partition, const Task<Kernel>& task, typename Kernel::Value* values,
  unsigned* finishedBlocks);

} // namespace halvix
