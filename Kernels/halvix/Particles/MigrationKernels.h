// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/BoxTree.h"
#include "halvix/Particles/Wrapping.h"

namespace halvix::particles
{

/// Wraps each item, and labels it with the block that owns it, or with its loss.
template <class Real>
struct LabelOwners
{
  Positions<Real> positions;
  Frame<Real> frame;
  BoxSearch<Real> boxes;
  Slot blocks;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index item) const
  {
    const Index slot = positions.rows.slotOf(item);
    label(item, slot, positions.at(slot));
  }

  HALVIX_PORTABLE void label(Index item, Index slot, Point<Real> point) const
  {
    const Loss loss = frame.settle(positions, slot, point);
    labels[item] = loss == LossKinds ? boxes.holderOf(point, blocks + InNoBox) : blocks + loss;
  }
};

/// The particles with a finite position, and those without.
struct Census
{
  Box bounds{ everywhere.high, everywhere.low };
  Index finite = 0;
  Index notFinite = 0;

  HALVIX_PORTABLE void merge(const Census& other)
  {
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      bounds.low[axis] = std::min(bounds.low[axis], other.bounds.low[axis]);
      bounds.high[axis] = std::max(bounds.high[axis], other.bounds.high[axis]);
    }
    finite += other.finite;
    notFinite += other.notFinite;
  }
};

/// Wraps each item, and counts it.
template <class Real>
struct TakeCensus
{
  using Value = Census;

  Positions<Real> positions;
  Frame<Real> frame;

  HALVIX_PORTABLE void operator()(Index item, Census& census) const
  {
    const Index slot = positions.rows.slotOf(item);
    Point<Real> point = positions.at(slot);
    if (frame.settle(positions, slot, point) == NotFinite)
    {
      ++census.notFinite;
      return;
    }
    // Adding 0 turns -0 into 0, so that the bounds do not depend on the order.
    const Point<double> wide{ point[0] + 0.0, point[1] + 0.0, point[2] + 0.0 };
    census.merge({ { wide, wide }, 1, 0 });
  }
};

struct IsFlagged
{
  Rows rows;
  Component flags;

  HALVIX_PORTABLE bool operator()(Index item) const { return flags.at(rows.slotOf(item)) != 0; }
};

/// Labels an item with its own block or, if it is flagged, with the first spare label.
struct LabelUnflagged
{
  IsFlagged isFlagged;
  Slot blocks;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index item) const
  {
    labels[item] = isFlagged(item) ? blocks : isFlagged.rows.ofItem(item).block;
  }
};

} // namespace halvix::particles
