// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/CommunicationPlan.h"

namespace halvix
{

/// Moves whole arrays along a CommunicationPlan in which each subdomain is one block. All ranks
/// make the same calls.
class Redistribution
{
public:
  /// What a subdomain gets from one sender.
  struct Arrival
  {
    int sender;
    Index first;
    Index count;
  };

  /// Each label is the number of the subdomain that its item goes to.
  Redistribution(const Blocks& blocks, PerSubdomain<Slot> labels);

  /// Sorted by sender, which is also the order of the items that send() returns.
  [[nodiscard]] const std::vector<Arrival>& arrivals(int local) const { return arrivals_[local]; }

  template <class T>
  [[nodiscard]] PerSubdomain<T> send(PerSubdomain<T> items) const
  {
    return as<T>(sendBytes(as<std::byte>(std::move(items)), bytesOf<T>));
  }

  /// The reverse of send(): returns a value for each received item to that item's origin.
  template <class T>
  [[nodiscard]] PerSubdomain<T> sendBack(PerSubdomain<T> arrivals) const
  {
    static_assert(sizeof(T) % sizeof(std::uint32_t) == 0);
    return as<T>(sendBytesBack(as<std::byte>(std::move(arrivals)), bytesOf<T>));
  }

private:
  template <class To, class From>
  static PerSubdomain<To> as(PerSubdomain<From> buffers)
  {
    PerSubdomain<To> cast;
    for (Buffer<From>& buffer : buffers)
    {
      cast.push_back(std::move(buffer).template as<To>());
    }
    return cast;
  }

  [[nodiscard]] PerSubdomain<std::byte> sendBytes(
    PerSubdomain<std::byte> items, Index itemBytes) const;
  [[nodiscard]] PerSubdomain<std::byte> sendBytesBack(
    const PerSubdomain<std::byte>& arrivals, Index itemBytes) const;

  CommunicationPlan plan_;
  std::vector<std::vector<Arrival>> arrivals_;
};

} // namespace halvix
