// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Transport.h"
#include "halvix/Primitives/Slot.h"

#include <cstdint>
#include <vector>

namespace halvix
{

/// The elements that a subdomain sends to the subdomain `peer`, or receives from it. Sender and
/// receiver list them in the same order.
struct Route
{
  int peer = 0;
  std::vector<Local> elements;
};

/// One subdomain's routes, sorted by peer, with at most one send and one receive for each peer. A
/// subdomain may be its own peer.
struct Routes
{
  std::vector<Route> sends;
  std::vector<Route> receives;
};

/// A communication plan for ghost values: it packs the elements that the routes list, sends them
/// through a Transport, and unpacks them. All ranks make the same calls.
class HaloPlan
{
public:
  /// `routes` has an entry for each of this rank's subdomains.
  HaloPlan(Subdomains subdomains, std::vector<Routes> routes,
    Transport::Reach reach = Transport::Reach::Neighbors);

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

  /// Exchanges labels without unpacking them. Returns each subdomain's routes, with each element
  /// replaced by the label that was sent or received for it.
  std::vector<Routes> exchangeLabels(const PerSubdomain<Local>& labels);

  /// Read and write a subdomain's labels at the elements that it receives, in the routes' order.
  std::vector<Local> readReceivers(const PerSubdomain<Local>& labels, int local);
  void writeReceivers(
    const PerSubdomain<Local>& labels, int local, const std::vector<Local>& values);

private:
  /// For each local subdomain, the elements of all its sends or of all its receives, end to end.
  struct Side
  {
    PerSubdomain<Local> elements;
    PerSubdomain<std::byte> packed;
  };

  /// The address is null for a subdomain that has no buffer.
  template <class T>
  std::vector<void*> addressesOf(const PerSubdomain<T>& values) const
  {
    std::vector<void*> addresses(routes_.size());
    for (std::size_t local = 0; local < values.size(); ++local)
    {
      addresses[local] = subdomains_.address(values, static_cast<int>(local));
    }
    return addresses;
  }

  [[nodiscard]] Side sideFor(std::vector<Route> Routes::*list) const;
  void start(const std::vector<void*>& from, Index elementBytes);
  void finish(const std::vector<void*>& to);

  Subdomains subdomains_;
  std::vector<Routes> routes_;
  Side out_;
  Side in_;
  Index elementBytes_ = 0;
  Transport transport_;
};

} // namespace halvix
