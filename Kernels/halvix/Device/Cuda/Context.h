// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <cuda_runtime_api.h>
#include <tbb/concurrent_queue.h>

#include <mutex>

namespace halvix::cuda
{

/// What all algorithms of the process share on one GPU: a stream-ordered memory pool, which leaves
/// the GPU's default pool alone, and idle streams and events. It is never destroyed, since no CUDA
/// call may follow the end of main().
class Context
{
public:
  /// Starts the GPU on the first call. Throws DeviceUnusable if Halvix cannot run on it.
  static Context& of(int ordinal);

  std::shared_ptr<CUstream_st> takeStream();
  Event takeEvent();

  /// The memory is freed in the order of `stream`.
  std::shared_ptr<void> allocate(Index bytes, const std::shared_ptr<CUstream_st>& stream) const;

  /// The pool keeps its idle memory only while it has users.
  void addUsers(int change);

  /// Returns the idle memory to the system.
  void trim();

  /// Whether kernels and copies on the GPU `reader` can address this pool.
  [[nodiscard]] bool isOpenTo(int reader) const;

  /// Sets that, if the hardware allows it. Otherwise copies still work, through the host.
  void setOpenTo(int reader, bool isOpen) const;

  const int ordinal;
  std::string name;
  Index totalBytes = 0;
  cudaMemPool_t pool = nullptr;

private:
  explicit Context(int gpu);

  std::mutex mutex_;
  int users_ = 0;
  tbb::concurrent_queue<cudaStream_t> idleStreams_;
  tbb::concurrent_queue<cudaEvent_t> idleEvents_;
};

} // namespace halvix::cuda
