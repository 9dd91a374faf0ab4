// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Wrapping.h"
#include "halvix/Primitives/Histogram.h"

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

  [[nodiscard]] HALVIX_PORTABLE Key of(Real coordinate, int axis) const
  {
    const Real clamped = std::min(std::max(coordinate, least[axis]), most[axis]);
    Bits bits = 0;
    memcpy(&bits, &clamped, sizeof bits);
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

/// A cell's cut, and its children's indices on the next level, or `nowhere` for a finished child.
template <class Real>
struct KdNode
{
  Real cut;
  int axis;
  Slot below;
  Slot above;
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
  const KdNode<Real>* kdNodes;

  Slot* cells;

  HALVIX_PORTABLE void operator()(Index item, const Histogram& bounds) const
  {
    const Index slot = positions.blockTable.slotOf(item);
    Triple<Real> point = positions.at(slot);
    Slot cell = nowhere;
    if (!kdNodes)
    {
      cell = wrapper.wrap(positions, slot, point) == LossKinds ? 0 : nowhere;
    }
    else if (cells[item] != nowhere)
    {
      const KdNode<Real> node = kdNodes[cells[item]];
      const Real coordinate = positions.values[slot * positions.dimensions + node.axis];
      cell = coordinate < node.cut ? node.below : node.above;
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
    const Key key = keys.of(positions.values[slot * positions.dimensions + range.axis], range.axis);
    if (key >= range.first && key <= range.last)
    {
      counts.add(cell * bins + static_cast<Index>((key - range.first) >> range.shift), 1);
    }
  }
};

} // namespace halvix::particles
