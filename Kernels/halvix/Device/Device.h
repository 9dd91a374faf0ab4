// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <atomic>
#include <memory>
#include <string>

namespace halvix
{

class Partition;
struct RunState;

/// A GPU or the host's cores, as one algorithm instance sees it: with its own limit and account.
class Device : public std::enable_shared_from_this<Device>
{
public:
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] virtual std::string name() const = 0;

  /// The ordinal, or noGpu.
  [[nodiscard]] int gpu() const { return gpu_; }
  [[nodiscard]] bool isHost() const { return gpu_ == noGpu; }

  /// The total bytes that the algorithm may hold on this device, including those that it holds now.
  [[nodiscard]] virtual Index budget() const = 0;

  /// Whether a total of `bytes` is within the budget. Querying a GPU's driver is slow, so the query
  /// is skipped if the pool already has that much.
  [[nodiscard]] bool affords(Index bytes) const { return bytes <= pooled_ || bytes <= budget(); }

  /// The bytes of output that may still go into the cache. It makes no call to a GPU's driver.
  [[nodiscard]] virtual Index roomInCache() const { return 0; }

  virtual std::unique_ptr<Partition> makePartition(int index, RunState& run) = 0;

  /// Returns the pool's idle memory to the system.
  void trim()
  {
    trimPool();
    pooled_ = held_.load();
  }

  [[nodiscard]] Index heldBytes() const { return held_; }
  [[nodiscard]] Index pooledBytes() const { return pooled_; }
  [[nodiscard]] Index peakBytes() const { return peak_; }
  void resetPeak() { peak_ = held_.load(); }

protected:
  Device(int gpu, Index limit)
    : gpu_(gpu)
    , limit_(limit)
  {
  }

  /// The user's memory limit, or 0.
  [[nodiscard]] Index limit() const { return limit_; }

private:
  friend class Partition;

  virtual void trimPool() {}

  /// Call charge() before an allocation, and noteAllocated() after it has succeeded.
  void charge(Index bytes);
  void noteAllocated();

  void refund(Index bytes) { held_ -= bytes; }

  int gpu_;
  Index limit_;
  std::atomic<Index> held_{ 0 };
  std::atomic<Index> peak_{ 0 };

  /// The most that was held since the last trim.
  std::atomic<Index> pooled_{ 0 };
};

/// Throws BadInput if an array's location names a GPU that is not there.
void requireGpuOfArray(int gpu);

/// The free memory that the driver reports. It is exported for the Filters tests.
HALVIX_EXPORT Index freeBytesOfGpu(int ordinal);

std::unique_ptr<Device> makeHostDevice(Index memoryLimit);
std::unique_ptr<Partition> makeHostPartition(Device& device, int index, RunState& run);

} // namespace halvix
