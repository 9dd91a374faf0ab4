// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Steps.h"
#include "halvix/Primitives/Histogram.h"

namespace halvix::particles
{

/// A histogram on each axis, of the particles in a box.
template <class Real>
struct CountAlongAxes
{
  static constexpr Histogram::Rule rule = Histogram::Rule::Add;
  static constexpr int bins = 1024;

  Positions<Real> positions;
  Box box;
  Point perBin;

  HALVIX_PORTABLE void operator()(Index item, const Histogram& counts) const
  {
    const Triple<Real> point = positions.at(positions.blockTable.slotOf(item));
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      if (point[axis] >= box.low[axis] && point[axis] <= box.high[axis])
      {
        const double bin = (point[axis] - box.low[axis]) * perBin[axis];
        counts.add(axis * bins + static_cast<int>(std::min(bin, bins - 1.0)), 1);
      }
    }
  }
};

/// The bounds of the other particles, if a few distant ones stretch those of all far beyond them.
/// All ranks call this.
std::optional<Box> bulkOf(const Cloud& cloud, const PositionStats& stats);

/// Formats a box to suggest to the user, with a margin and no more digits than the margin needs.
std::string asAdvice(const Box& bulk);

} // namespace halvix::particles
