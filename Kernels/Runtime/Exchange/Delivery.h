#pragma once

#include "halvix/Runtime/Exchange/Shipment.h"

namespace halvix
{

/// A Shipment of whole arrays between pieces that are one block each. All ranks make the same
/// calls.
class Delivery
{
public:
  /// What a piece gets from one sender.
  struct Parcel
  {
    int sender;
    Index first;
    Index count;
  };

  /// Each label is the number of the piece that its item goes to.
  Delivery(const Blocks& blocks, Spread<Slot> labels);

  /// By rising sender, which is also their order in what send() returns.
  [[nodiscard]] const std::vector<Parcel>& parcels(int local) const { return parcels_[local]; }

  template <class T>
  [[nodiscard]] Spread<T> send(Spread<T> items) const
  {
    return as<T>(sendBytes(as<std::byte>(std::move(items)), bytesOf<T>));
  }

  /// Takes a value for each arrival to where its item came from.
  template <class T>
  [[nodiscard]] Spread<T> sendBack(Spread<T> arrivals) const
  {
    static_assert(sizeof(T) % sizeof(std::uint32_t) == 0);
    return as<T>(sendBytesBack(as<std::byte>(std::move(arrivals)), bytesOf<T>));
  }

private:
  template <class To, class From>
  static Spread<To> as(Spread<From> buffers)
  {
    Spread<To> cast;
    for (Buffer<From>& buffer : buffers)
    {
      cast.push_back(std::move(buffer).template as<To>());
    }
    return cast;
  }

  [[nodiscard]] Spread<std::byte> sendBytes(Spread<std::byte> items, Index itemBytes) const;
  [[nodiscard]] Spread<std::byte> sendBytesBack(
    const Spread<std::byte>& arrivals, Index itemBytes) const;

  Shipment shipment_;
  std::vector<std::vector<Parcel>> parcels_;
};

} // namespace halvix
