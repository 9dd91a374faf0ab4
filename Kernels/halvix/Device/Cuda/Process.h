// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <cuda_runtime_api.h>

/// CUDA's state in a process where Halvix is a guest.
namespace halvix::cuda
{

/// Throws the typed error for a failed call. `doing` completes "while ...".
void check(cudaError_t status, const char* doing);

/// Makes a GPU current on this thread, and then puts back the very context that was there.
/// cudaSetDevice could not: where there was none, it would start one on GPU 0.
class DeviceGuard
{
public:
  explicit DeviceGuard(int ordinal);
  ~DeviceGuard();
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;

private:
  void* previousContext_ = nullptr;
};

/// Whether the process has begun to exit. From then on CUDA may be gone, and is left alone.
bool isExiting() noexcept;

/// Runs clean-up calls on a GPU, if CUDA is still there. Their errors are of no use to anyone.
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

} // namespace halvix::cuda
