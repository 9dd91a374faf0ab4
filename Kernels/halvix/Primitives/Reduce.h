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

/// The total goes to values[0]. The rest of `values` and `arrivals` are scratch, the latter zero.
template <class Kernel>
void reduceOnCuda(Partition& partition, const Task<Kernel>& task, typename Kernel::Value* values,
  unsigned* arrivals);

} // namespace halvix
