// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <cuda_runtime_api.h>

#include <functional>

namespace halvix::cuda
{

/// Queues the copies of the elements from `begin` up to `end`, then records `copied`.
using SendChunk =
  std::function<void(Index begin, Index end, const std::vector<void*>& staged, cudaEvent_t copied)>;

/// Has the arrays written chunk by chunk into a GPU's ring of page-locked buffers, on several
/// threads, and calls `send` for each. The driver's own staging uses one thread, and is several
/// times slower. On return the last copies may still be under way.
void stageThroughRing(int ordinal, const StagedUpload& upload, const SendChunk& send);

} // namespace halvix::cuda
