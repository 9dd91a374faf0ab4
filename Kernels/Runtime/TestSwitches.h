#pragma once

#include "halvix/Runtime/TestHooks.h"

#include <atomic>

namespace halvix
{

/// Switches that provoke faults, read from the environment at the start of each run. They are in
/// every build, so that the tests exercise the very binary that users get.
class TestSwitches
{
public:
  void readEnvironment();

  /// HALVIX_TEST_STRESS=1: fresh buffers hold junk, each stream operation is delayed at random,
  /// and a GPU's partitions run on several threads. A missing wait or an unwritten element then
  /// gives a wrong result.
  [[nodiscard]] bool stress() const { return stress_; }
  [[nodiscard]] int nextDelayMicroseconds();

  /// HALVIX_TEST_FAIL_AT=n: the run's n-th GPU allocation, copy or launch throws DeviceError.
  void countDeviceOperation();

private:
  bool stress_ = false;
  hooks::Fuse deviceOperations_;
  std::atomic<std::uint64_t> delays_{ 0 };
};

constexpr int junkByte = 0xA5;

} // namespace halvix
