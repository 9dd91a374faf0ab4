// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <atomic>

namespace halvix
{

/// The faults that tests can inject into the library, and the memory counters that they watch.
/// Every build has them, so that the tests exercise the binary that users get. This header is no
/// part of the stable interface.
struct FaultInjection
{
  /// Makes the n-th operation of one kind fail.
  class Countdown
  {
  public:
    /// Operations count from 1, and 0 turns the fault off.
    void failAt(Index operation) { left_ = operation; }

    [[nodiscard]] bool isArmed() const { return left_.load(std::memory_order_relaxed) > 0; }

    /// Counts one operation, and returns whether it should fail.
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

  /// Counts host allocations and parallel loops. All host copies and launches are such loops.
  Countdown hostOperations;

  /// Counts a run's checks for an abort.
  Countdown abortChecks;

  /// Auto tries the GPU however little work there is.
  std::atomic<bool> autoTakesGpu{ false };

  /// Makes the test of peer-to-peer copies between GPUs fail, and a graph's copies use the host.
  std::atomic<bool> losesDirectCopies{ false };

  /// The bytes in the host pool, the page-locked part of them, and the bytes of all Buffers.
  std::atomic<Index> pooledBytes{ 0 };
  std::atomic<Index> lockedBytes{ 0 };
  std::atomic<Index> bufferBytes{ 0 };

  /// The bytes that have been copied between the host and any GPU.
  std::atomic<Index> transferredBytes{ 0 };
};

/// The only instance. It is exported for the Filters tests, which link the shared library.
HALVIX_EXPORT extern FaultInjection faults;

} // namespace halvix
