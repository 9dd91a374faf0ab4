// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <algorithm>
#include <array>

namespace halvix
{

/// A sample's indices along the three axes.
using Place = std::array<Index, 3>;

/// A box of sample indices. Its samples are numbered with the first axis running fastest.
struct Extent
{
  std::array<Index, 3> size{};
  Place first{};

  [[nodiscard]] HALVIX_PORTABLE Index end(int axis) const { return first[axis] + size[axis]; }
  [[nodiscard]] HALVIX_PORTABLE Index samples() const { return size[0] * size[1] * size[2]; }
  [[nodiscard]] HALVIX_PORTABLE bool empty() const
  {
    return size[0] == 0 || size[1] == 0 || size[2] == 0;
  }

  [[nodiscard]] HALVIX_PORTABLE bool contains(const Place& place) const
  {
    return place[0] >= first[0] && place[0] < end(0) && place[1] >= first[1] && place[1] < end(1) &&
      place[2] >= first[2] && place[2] < end(2);
  }

  [[nodiscard]] HALVIX_PORTABLE Index numberOf(const Place& place) const
  {
    return place[0] - first[0] + size[0] * (place[1] - first[1] + size[1] * (place[2] - first[2]));
  }

  [[nodiscard]] HALVIX_PORTABLE Place placeOf(Index number) const
  {
    const auto countedIn = [&](auto zero) -> Place
    {
      using Count = decltype(zero);
      const Count row = static_cast<Count>(number) / static_cast<Count>(size[0]);
      const Index layer = row / static_cast<Count>(size[1]);
      return { first[0] + number - Index{ row } * size[0], first[1] + row - layer * size[1],
        first[2] + layer };
    };
    // Division is several times quicker in 32 bits.
    return (number | size[0] | size[1]) >> 32 == 0 ? countedIn(std::uint32_t{})
                                                   : countedIn(Index{});
  }

  /// This extent with the range [low, high) along one axis. The range may exceed the present one.
  [[nodiscard]] Extent between(int axis, Index low, Index high) const
  {
    Extent part = *this;
    part.first[axis] = low;
    part.size[axis] = std::max<Index>(0, high - low);
    return part;
  }

  bool operator==(const Extent& other) const { return size == other.size && first == other.first; }
  bool operator!=(const Extent& other) const { return !(*this == other); }
};

inline Extent overlap(Extent one, const Extent& other)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    one = one.between(
      axis, std::max(one.first[axis], other.first[axis]), std::min(one.end(axis), other.end(axis)));
  }
  return one;
}

/// The smallest extent that holds both.
inline Extent hull(Extent one, const Extent& other)
{
  if (one.empty() || other.empty())
  {
    return one.empty() ? other : one;
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    one = one.between(
      axis, std::min(one.first[axis], other.first[axis]), std::max(one.end(axis), other.end(axis)));
  }
  return one;
}

} // namespace halvix
