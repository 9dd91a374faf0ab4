#pragma once

#include "halvix/Runtime/Partition.h"

#include <cuda_runtime_api.h>

#include <functional>

namespace halvix::cuda
{

/// Queues the copy of `bytes` at `staged` to `offset` in the packing, then records `copied`.
using SendPiece =
  std::function<void(Index offset, const void* staged, Index bytes, cudaEvent_t copied)>;

/// Packs the arrays piece by piece into a GPU's ring of page-locked buffers, on several threads,
/// and calls `send` for each. The driver's own staging uses one thread, and is several times
/// slower. On return the arrays are no longer needed, though the last copies may still be under
/// way.
void stageThroughRing(int ordinal, const Packing& packing, const SendPiece& send);

} // namespace halvix::cuda
