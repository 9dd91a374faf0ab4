// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <atomic>

namespace halvix
{

/// All that tests can make go wrong inside the library, and the memory counters that they watch. It
/// is in every build, so that the tests exercise the very binary that users get. This header is not
/// installed.
struct FaultInjection
{
  /// Makes the n-th operation of one kind fail.
  class Countdown
  {
  public:
    /// 0 disarms it.
    void failAt(Index operation) { left_ = operation; }

    [[nodiscard]] bool isArmed() const { return left_.load(std::memory_order_relaxed) > 0; }

    /// Counts one operation.
    [[nodiscard]] bool fails() { return isArmed() && --left_ == 0; }

  private:
    std::atomic<Index> left_{ 0 };
  };

  /// The faults that the environment asks for. Each run reads them anew at its start.
  class OfRun
  {
  public:
    void readEnvironment();

    /// HALVIX_TEST_STRESS=1: fresh buffers hold `junkByte`, each stream operation is delayed at
    /// random, and a GPU's partitions run on several threads. A missing wait or an unwritten
    /// element then gives a wrong result.
    [[nodiscard]] bool stress() const { return stress_; }
    [[nodiscard]] int nextDelayMicroseconds();

    /// HALVIX_TEST_FAIL_AT=n: the run's n-th GPU allocation, copy or launch throws DeviceError.
    void countDeviceOperation();

  private:
    bool stress_ = false;
    Countdown deviceOperations_;
    std::atomic<std::uint64_t> delays_{ 0 };
  };

  static constexpr int junkByte = 0xA5;

  /// Throws OutOfHostMemory when `hostOperations` has counted down.
  void countHostOperation();

  /// The host's allocations, and its parallel loops, which are all its copies and launches.
  Countdown hostOperations;

  /// The places where a run looks for an abort.
  Countdown abortChecks;

  /// Auto tries the GPU however little work there is.
  std::atomic<bool> autoTakesGpu{ false };

  /// The trial of direct copies between GPUs fails.
  std::atomic<bool> losesDirectCopies{ false };

  /// The bytes of the host's pool, those of them that are page-locked, and those of all buffers.
  std::atomic<Index> pooledBytes{ 0 };
  std::atomic<Index> lockedBytes{ 0 };
  std::atomic<Index> bufferBytes{ 0 };
};

/// The one of this process. It is exported for the tests of Filters, which link the shared library.
HALVIX_EXPORT extern FaultInjection faults;

} // namespace halvix
