// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Extent.h"

#include <algorithm>
#include <string>
#include <vector>

namespace halvix
{

struct BlockBounds
{
  std::array<double, 6> bounds;
  Place points;

  /// Whether they meet in a face, with a step between them at most, or a few layers of ghosts.
  [[nodiscard]] bool adjoins(const BlockBounds& other) const
  {
    int thin = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
    {
      const auto [low, high] = std::pair(bounds[2 * axis], bounds[2 * axis + 1]);
      const double common =
        std::min(high, other.bounds[2 * axis + 1]) - std::max(low, other.bounds[2 * axis]);
      const double step = (high - low) / static_cast<double>(std::max<Index>(points[axis] - 1, 1));
      thin += common < -1.01 * step ? 3 : common < std::min(4.5 * step, 0.9 * (high - low)) ? 1 : 0;
    }
    return thin == 1;
  }
};

/// A warning if two blocks, which are solved apart, look like parts of one grid.
inline std::vector<std::string> warningsOfAdjoining(const std::vector<BlockBounds>& blocks)
{
  for (auto one = blocks.begin(); one != blocks.end(); ++one)
  {
    if (std::any_of(
          blocks.begin(), one, [&](const BlockBounds& other) { return one->adjoins(other); }))
    {
      return {
        "Some blocks, or the ranks' parts of one, adjoin, and each was solved alone. If they are "
        "one grid, apply this filter before they are grouped, or put Resample To Image before "
        "this filter."
      };
    }
  }
  return {};
}

} // namespace halvix
