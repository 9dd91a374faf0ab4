// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace halvix
{

/// Arrays of a run's output that also stay on its GPUs, so that the next algorithm need not upload
/// them. Each array is identified by its host address.
class Handover
{
public:
  /// A contiguous range of an array, on one partition.
  struct Part
  {
    Partition* holder;
    const std::byte* address;
    Index bytes;
  };

  explicit Handover(std::vector<int> gpus)
    : gpus_(std::move(gpus))
  {
  }

  [[nodiscard]] bool liesWithin(const std::vector<int>& gpus) const
  {
    return std::all_of(gpus_.begin(), gpus_.end(),
      [&](int own) { return std::count(gpus.begin(), gpus.end(), own) > 0; });
  }

  /// Registers an array. Call this before the array is downloaded.
  void add(const HostArray& array)
  {
    arrays_[array.as<const std::byte>()] = { array.memory, array.bytes() };
  }

  /// Allocates the device memory in which a partition writes what it will download to
  /// `destination`. Returns null if `destination` lies in no registered array.
  void* place(Partition& partition, const void* destination, Index bytes);

  /// The parts that make up `values`, in order. Empty unless all the values are on the GPUs.
  [[nodiscard]] std::vector<Part> find(const ArrayView& values) const;

private:
  struct Array
  {
    std::weak_ptr<void> memory;
    Index bytes;
  };

  std::vector<int> gpus_;
  std::map<const std::byte*, Array> arrays_;

  std::mutex mutex_;
  std::map<const std::byte*, std::pair<Partition*, Buffer<std::byte>>> parts_;
};

} // namespace halvix
