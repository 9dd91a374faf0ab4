// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/PlacementKernels.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/Histogram.h"
#include "halvix/Spatial/KdSplit.h"

#include <cstring>

namespace halvix::particles
{

/// A coordinate as an integer that sorts in the same order, so that bins are exact and nest.
using Key = std::uint64_t;

template <class Real>
struct Keys
{
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits zero = Bits{ 1 } << (8 * sizeof(Real) - 1);

  /// Coordinates are clamped to these first, so that cuts fall inside the domain.
  Triple<Real> least;
  Triple<Real> most;

  static Keys within(const Box& box)
  {
    const Region<Real> region = Region<Real>::of(box);
    const auto last = [&](int axis)
    { return std::max(region.low[axis], std::nextafter(region.high[axis], Real{ -INFINITY })); };
    return { region.low, { last(0), last(1), last(2) } };
  }

  [[nodiscard]] HALVIX_PORTABLE Key of(Real coordinate, int axis) const
  {
    const Bits bits = bitsOf(std::min(std::max(coordinate, least[axis]), most[axis]));
    return bits >= zero ? zero - (bits - zero) : zero + bits;
  }

  static Real valueOf(Key key)
  {
    const auto bits = static_cast<Bits>(key >= zero ? key - zero : zero + (zero - key));
    Real value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
};

constexpr Index boundsEntries = 6;

/// Moves each item to its k-d cell on the next level, and finds each cell's bounds. The histogram
/// only takes maxima, so each axis has the largest key and the largest complement of a key.
template <class Real>
struct Descend
{
  static constexpr Histogram::Rule rule = Histogram::Rule::Max;

  Positions<Real> positions;
  DomainWrapper<Real> wrapper;
  Keys<Real> keys;

  /// Null on the first level, which wraps the positions and puts all that are not lost in cell 0.
  const Cut<Real>* cuts;

  Slot* cells;

  HALVIX_PORTABLE void operator()(Index item, const Histogram& bounds) const
  {
    const Index slot = positions.blockTable.slotOf(item);
    Triple<Real> point = positions.at(slot);
    Slot cell = nowhere;
    if (!cuts)
    {
      cell = wrapper.wrap(positions, slot, point) == LossKinds ? 0 : nowhere;
    }
    else if (cells[item] != nowhere)
    {
      const Cut<Real> cut = cuts[cells[item]];
      cell = point[cut.axis] < cut.position ? cut.below : cut.above;
    }
    cells[item] = cell;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      if (cell != nowhere)
      {
        const Key key = keys.of(point[axis], axis);
        bounds.max(cell * boundsEntries + 2 * axis, key);
        bounds.max(cell * boundsEntries + 2 * axis + 1, ~key);
      }
    }
  }
};

/// The keys still searched for a cell's cut, in bins of 2^shift keys. Empty if `first` > `last`.
struct KeyRange
{
  Key first = 1;
  Key last = 0;
  int axis = 0;
  int shift = 0;
};

template <class Real>
struct CountKeys
{
  static constexpr Histogram::Rule rule = Histogram::Rule::Add;

  Positions<Real> positions;
  Keys<Real> keys;
  const KeyRange* ranges;
  const Slot* cells;
  Index bins;

  HALVIX_PORTABLE void operator()(Index item, const Histogram& counts) const
  {
    const Slot cell = cells[item];
    if (cell == nowhere)
    {
      return;
    }
    const KeyRange range = ranges[cell];
    const Index slot = positions.blockTable.slotOf(item);
    const Key key = keys.of(positions.at(slot)[range.axis], range.axis);
    if (key >= range.first && key <= range.last)
    {
      counts.add(cell * bins + static_cast<Index>((key - range.first) >> range.shift), 1);
    }
  }
};

} // namespace halvix::particles
