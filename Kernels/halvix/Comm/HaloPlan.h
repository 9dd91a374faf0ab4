// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Primitives/Slot.h"

#include <cstdint>
#include <vector>

namespace halvix
{

/// What a subdomain sends to another, or receives from it. Both list the elements in the same
/// order.
struct Route
{
  int peer = 0;
  std::vector<Local> elements;
};

/// One subdomain's routes, by rising peer, with at most one each way for a peer. That may be the
/// subdomain itself.
struct Routes
{
  std::vector<Route> sends;
  std::vector<Route> receives;
};

/// Copies elements between subdomains along routes that are set once. Within a process they go from
/// device to device, with no wait on the host; between ranks they pass through page-locked memory.
/// All ranks make the same calls.
class HaloPlan
{
public:
  /// `routes` has an entry for each of this rank's subdomains.
  HaloPlan(Subdomains subdomains, std::vector<Routes> routes);
  ~HaloPlan();
  HaloPlan(HaloPlan&&) noexcept = default;
  HaloPlan& operator=(HaloPlan&&) = delete;
  HaloPlan(const HaloPlan&) = delete;
  HaloPlan& operator=(const HaloPlan&) = delete;

  [[nodiscard]] const Subdomains& subdomains() const { return subdomains_; }

  /// Sends what the kernels so far wrote. Kernels launched before finish() overlap the copies.
  template <class T>
  void start(const PerSubdomain<T>& from)
  {
    start(addressesOf(from), bytesOf<T>);
  }

  /// Later kernels see what has arrived.
  template <class T>
  void finish(const PerSubdomain<T>& to)
  {
    finish(addressesOf(to));
  }

  /// An element is `width` consecutive values.
  template <class T>
  void exchange(const PerSubdomain<T>& values, Index width = 1)
  {
    start(addressesOf(values), width * bytesOf<T>);
    finish(values);
  }

  /// Exchanges labels, and returns each subdomain's routes with the labels that took them in place
  /// of their positions. `labels` stays as it is.
  std::vector<Routes> trade(const PerSubdomain<Local>& labels);

  /// The labels that a subdomain holds at the positions that it receives, end to end.
  std::vector<Local> readReceivers(const PerSubdomain<Local>& labels, int local);
  void writeReceivers(
    const PerSubdomain<Local>& labels, int local, const std::vector<Local>& values);

private:
  /// All that a subdomain sends, or all that it receives, end to end.
  struct Side
  {
    std::vector<Index> offsets;
    Buffer<Local> elements;
    Buffer<std::byte> packed;
    std::shared_ptr<void> staged;
    bool crossesRanks = false;
  };

  struct End
  {
    Routes routes;
    Side out;
    Side in;
    Event packed;
    Event arrived;
  };

  /// A subdomain that takes no part has no buffer.
  template <class T>
  std::vector<void*> addressesOf(const PerSubdomain<T>& values) const
  {
    std::vector<void*> addresses(ends_.size());
    for (std::size_t local = 0; local < values.size(); ++local)
    {
      addresses[local] = subdomains_.address(values, static_cast<int>(local));
    }
    return addresses;
  }

  Side sideFor(Partition& partition, const std::vector<Route>& routes) const;
  void makeRoomFor(Index elementBytes);
  void start(const std::vector<void*>& from, Index elementBytes);
  void copyWithinProcess(int local);
  void crossRanks();
  void awaitArrivals();
  void finish(const std::vector<void*>& to);

  Subdomains subdomains_;
  std::vector<End> ends_;
  Index elementBytes_ = 0;
  bool copying_ = false;
};

} // namespace halvix
