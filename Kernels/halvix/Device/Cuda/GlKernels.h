// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/GlSegment.h"

#include <cuda_runtime_api.h>

namespace halvix::cuda
{

/// Queues the conversion of packed values on the current GPU. The first is of the axis `firstAxis`.
void convertForGl(cudaStream_t stream, const ArrayView& values, const GlConversion& conversion,
  Index firstAxis, void* to);

} // namespace halvix::cuda
