// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <array>

namespace halvix
{

using Point = std::array<double, 3>;

/// From `low` up to, and not including, `high`. An axis on which they are equal is flat.
struct Box
{
  Point low{};
  Point high{};

  bool operator==(const Box& other) const { return low == other.low && high == other.high; }
};

} // namespace halvix
