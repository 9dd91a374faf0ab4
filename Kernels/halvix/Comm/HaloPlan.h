// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Transport.h"
#include "halvix/Primitives/Slot.h"

#include <map>
#include <tuple>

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
  HALVIX_EXPORT HaloPlan(Subdomains subdomains, const std::vector<Routes>& routes,
    Transport::Reach reach = Transport::Reach::Neighbors);

  [[nodiscard]] const Subdomains& subdomains() const { return subdomains_; }

  /// Sends what the kernels so far wrote. Kernels launched before finish() overlap the copies.
  template <class T>
  void start(const PerSubdomain<T>& from)
  {
    start(subdomains_.addresses(from), bytesOf<T>, false);
  }

  /// Later kernels see what has arrived.
  template <class T>
  void finish(const PerSubdomain<T>& to)
  {
    finish(subdomains_.addresses(to));
  }

  /// An element is `width` consecutive values.
  template <class T>
  void exchange(const PerSubdomain<T>& values, Index width = 1)
  {
    start(subdomains_.addresses(values), width * bytesOf<T>, true);
    finish(values);
  }

  /// The plan for only those elements whose flag has a bit of `mask`. Ghosts must have the same
  /// flag as their owners.
  [[nodiscard]] HaloPlan restrictedTo(
    const PerSubdomain<std::uint8_t>& flags, std::uint8_t mask) const;

  /// Exchanges labels without unpacking them. Returns each subdomain's routes, with each element
  /// replaced by the label that was sent or received for it.
  std::vector<Routes> exchangeLabels(const PerSubdomain<Local>& labels);

  /// Read and write a subdomain's labels at the elements that it receives, in the routes' order.
  std::vector<Local> readReceivers(const PerSubdomain<Local>& labels, int local);
  void writeReceivers(
    const PerSubdomain<Local>& labels, int local, const std::vector<Local>& values);

private:
  /// All of one subdomain's sends or all of its receives, end to end.
  struct Side
  {
    /// For each route that is not empty: its peer, its first index in `elements`, and its length.
    std::vector<std::tuple<int, Index, Index>> messages;
    Buffer<Local> elements;

    /// By the size of an element. None is freed, since a Replay may have recorded its address.
    std::map<Index, Buffer<std::byte>> packed;

    /// Whether the elements simply count up from the first.
    bool isConsecutive = true;
    Index firstElement = 0;
  };

  [[nodiscard]] std::vector<Side> sidesOf(
    const std::vector<Routes>& routes, std::vector<Route> Routes::*list) const;

  /// Sorted by sender and then by receiver.
  [[nodiscard]] std::vector<Transport::Copy> copies() const;

  /// With `inPlace`, ghosts that are consecutive arrive straight in `from`, and need no unpacking.
  HALVIX_EXPORT void start(const Addresses& from, Index elementBytes, bool inPlace);
  HALVIX_EXPORT void finish(const Addresses& to);
  [[nodiscard]] bool arrivesInPlace(int local) const
  {
    return inPlace_ && in_[local].isConsecutive;
  }

  Subdomains subdomains_;
  std::vector<Side> out_;
  std::vector<Side> in_;
  Index elementBytes_ = 0;
  bool inPlace_ = false;
  Transport transport_;
};

} // namespace halvix
