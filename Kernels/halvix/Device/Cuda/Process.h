// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <cuda_runtime_api.h>

/// Process-wide CUDA state, which Halvix shares with the application that loads it.
namespace halvix::cuda
{

/// Throws the typed error for a failed call. `doing` completes "while ...".
HALVIX_EXPORT void check(cudaError_t status, const char* doing);

/// Makes a GPU current on this thread, and restores the previous context afterwards. Restoring with
/// cudaSetDevice would create a context on GPU 0 if the thread had none.
class DeviceGuard
{
public:
  HALVIX_EXPORT explicit DeviceGuard(int ordinal);
  HALVIX_EXPORT ~DeviceGuard();
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;

private:
  void* previousContext_ = nullptr;
};

/// Whether the process has begun to exit. From then on CUDA may be gone, and is left alone.
bool isExiting() noexcept;

/// Runs clean-up calls on a GPU and ignores their errors. Does nothing once the process is exiting.
template <class Calls>
void cleanUp(int ordinal, const Calls& calls) noexcept
{
  if (isExiting())
  {
    return;
  }
  try
  {
    const DeviceGuard guard(ordinal);
    calls();
    cudaGetLastError();
  }
  catch (...)
  {
    return;
  }
}

/// Notes that a context exists on this GPU, so that calls for the whole process can use it.
void noteStarted(int ordinal);

/// Keeps `stream` busy for a while.
void delay(cudaStream_t stream, int microseconds);

/// The oldest compute capability that this build has kernels for: 75 for 7.5.
int oldestArchitecture();

/// Throws DeviceUnusable if this build has no kernels for the current GPU.
void requireCodeForCurrentDevice();

} // namespace halvix::cuda
