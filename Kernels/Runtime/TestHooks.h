#pragma once

#include "halvix/Runtime/Basics.h"

#include <atomic>

/// Faults that tests provoke in the whole process, and the memory that they watch. Like
/// TestSwitches, they are in every build.
namespace halvix::hooks
{

/// Lets the n-th of some kind of operation fail.
class Fuse
{
public:
  /// 0 disarms it.
  void blowAt(Index operation) { left_ = operation; }
  [[nodiscard]] bool isArmed() const { return left_.load(std::memory_order_relaxed) > 0; }

  /// Counts one operation.
  [[nodiscard]] bool blows() { return isArmed() && --left_ == 0; }

private:
  std::atomic<Index> left_{ 0 };
};

/// The host's allocations, and its parallel loops, which are all its copies and launches.
HALVIX_EXPORT extern Fuse hostOperations;

/// The places where a run looks for an abort.
HALVIX_EXPORT extern Fuse abortChecks;

/// Auto tries the GPU however little work there is.
HALVIX_EXPORT extern std::atomic<bool> autoTakesGpu;

/// The trial of direct copies between GPUs fails.
HALVIX_EXPORT extern std::atomic<bool> losesDirectCopies;

/// The host pool's bytes: all, and those that are page-locked.
HALVIX_EXPORT extern std::atomic<Index> pooledBytes;
HALVIX_EXPORT extern std::atomic<Index> lockedBytes;

/// The buffers of all partitions.
HALVIX_EXPORT extern std::atomic<Index> bufferBytes;

/// What the driver says is free on a GPU.
HALVIX_EXPORT Index freeBytesOfGpu(int ordinal);

/// Throws OutOfHostMemory when its fuse blows.
void countHostOperation();

} // namespace halvix::hooks
