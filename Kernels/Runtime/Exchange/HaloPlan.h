#pragma once

#include "halvix/Runtime/Exchange/Pieces.h"

#include <cstdint>
#include <vector>

namespace halvix
{

/// A position in one piece's arrays.
using Local = std::int32_t;

/// What a piece sends to another, or receives from it. Both list the elements in the same order.
struct Route
{
  int peer = 0;
  std::vector<Local> elements;
};

/// One piece's routes, by rising peer, with at most one each way for a peer. That may be the piece
/// itself.
struct Routes
{
  std::vector<Route> sends;
  std::vector<Route> receives;
};

/// Copies elements between pieces along routes that are set once. Within a process they go from
/// device to device, with no wait on the host; between ranks they pass through page-locked memory.
/// All ranks make the same calls.
class HaloPlan
{
public:
  /// `routes` has an entry for each of this rank's pieces.
  HaloPlan(Pieces pieces, std::vector<Routes> routes);
  ~HaloPlan();
  HaloPlan(HaloPlan&&) noexcept = default;
  HaloPlan& operator=(HaloPlan&&) = delete;
  HaloPlan(const HaloPlan&) = delete;
  HaloPlan& operator=(const HaloPlan&) = delete;

  [[nodiscard]] const Pieces& pieces() const { return pieces_; }

  /// Sends what the kernels so far wrote. Kernels launched before finish() overlap the copies.
  template <class T>
  void start(const Spread<T>& from)
  {
    start(addressesOf(from), bytesOf<T>);
  }

  /// Later kernels see what has arrived.
  template <class T>
  void finish(const Spread<T>& to)
  {
    finish(addressesOf(to));
  }

  /// An element is `width` consecutive values.
  template <class T>
  void exchange(const Spread<T>& values, Index width = 1)
  {
    start(addressesOf(values), width * bytesOf<T>);
    finish(values);
  }

  /// Exchanges labels, and returns each piece's routes with the labels that took them in place of
  /// their positions. `labels` stays as it is.
  std::vector<Routes> trade(const Spread<Local>& labels);

  /// The labels that a piece holds at the positions that it receives, end to end.
  std::vector<Local> readReceivers(const Spread<Local>& labels, int local);
  void writeReceivers(const Spread<Local>& labels, int local, const std::vector<Local>& values);

private:
  /// All that a piece sends, or all that it receives, end to end.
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

  /// A piece that takes no part has no buffer.
  template <class T>
  std::vector<void*> addressesOf(const Spread<T>& values) const
  {
    std::vector<void*> addresses(ends_.size());
    for (std::size_t local = 0; local < values.size(); ++local)
    {
      addresses[local] = pieces_.address(values, static_cast<int>(local));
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

  Pieces pieces_;
  std::vector<End> ends_;
  Index elementBytes_ = 0;
  bool copying_ = false;
};

} // namespace halvix
