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

/// Calls `upload.write` chunk by chunk, on several threads, to fill a GPU's ring of page-locked
/// buffers, and calls `send` for each chunk. The driver's own staging uses one thread, and is
/// several times slower. On return the last copies may still be pending.
void stageThroughRing(int ordinal, const StagedUpload& upload, const SendChunk& send);

} // namespace halvix::cuda
