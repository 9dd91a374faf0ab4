// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace halvix
{

/// Arrays of a run's output that also stay on its GPUs, so that the next algorithm need not upload
/// them. They are known by their addresses on the host.
class Handover
{
public:
  /// Some of an array, on one partition.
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

  /// Before the array is downloaded.
  void add(const HostArray& array)
  {
    arrays_[array.as<const std::byte>()] = { array.memory, array.bytes() };
  }

  /// Where a partition should write what it will download to `destination`. Null if that lies in
  /// none of the arrays.
  void* place(Partition& partition, const void* destination, Index bytes);

  /// The parts that make up some values, in order. None unless all of them are here.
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
