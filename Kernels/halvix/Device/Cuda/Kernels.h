// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <cuda_runtime_api.h>

namespace halvix::cuda
{

/// Keeps `stream` busy for a while.
void delay(cudaStream_t stream, int microseconds);

/// The oldest compute capability that this build has kernels for: 75 for 7.5.
int oldestArchitecture();

/// Throws DeviceUnusable if this build has no kernels for the current GPU.
void requireCodeForCurrentDevice();

} // namespace halvix::cuda
