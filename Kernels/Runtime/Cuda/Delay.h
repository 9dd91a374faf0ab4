#pragma once

#include <cuda_runtime_api.h>

namespace halvix::cuda
{

/// Keeps `stream` busy for a while.
void delay(cudaStream_t stream, int microseconds);

/// Throws DeviceUnusable if this build has no kernels for the current GPU.
void requireCodeForCurrentDevice();

} // namespace halvix::cuda
