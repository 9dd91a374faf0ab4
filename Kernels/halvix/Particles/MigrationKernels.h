// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Wrapping.h"
#include "halvix/Spatial/BoxTree.h"

namespace halvix::particles
{

/// Wraps each item's position, and labels the item with its owner block, or `blocks` plus its Loss.
template <class Real>
struct LabelOwners
{
  Positions<Real> positions;
  DomainWrapper<Real> wrapper;
  BoxSearch<Real> boxes;
  Slot blocks;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index item) const
  {
    const Index slot = positions.blockTable.slotOf(item);
    label(item, slot, positions.at(slot));
  }

  HALVIX_PORTABLE void label(Index item, Index slot, Triple<Real> point) const
  {
    const Loss loss = wrapper.wrap(positions, slot, point);
    labels[item] = loss == LossKinds ? boxes.holderOf(point, blocks + InNoBox) : blocks + loss;
  }
};

/// The bounds of the finite positions, and the counts of finite and other positions.
struct PositionStats
{
  Box bounds = emptyBounds();
  Index finite = 0;
  Index notFinite = 0;

  HALVIX_PORTABLE void merge(const PositionStats& other)
  {
    halvix::merge(bounds, other.bounds);
    finite += other.finite;
    notFinite += other.notFinite;
  }
};

/// Wraps each item's position, and adds it to the bounds and counts.
template <class Real>
struct GatherPositionStats
{
  using Value = PositionStats;

  Positions<Real> positions;
  DomainWrapper<Real> wrapper;

  HALVIX_PORTABLE void operator()(Index item, PositionStats& stats) const
  {
    const Index slot = positions.blockTable.slotOf(item);
    Triple<Real> point = positions.at(slot);
    if (wrapper.wrap(positions, slot, point) == NotFinite)
    {
      ++stats.notFinite;
      return;
    }
    // Adding 0 turns -0 into 0, so that the bounds do not depend on the order.
    const Point wide{ point[0] + 0.0, point[1] + 0.0, point[2] + 0.0 };
    stats.merge({ { wide, wide }, 1, 0 });
  }
};

struct IsFlagged
{
  BlockTable blockTable;
  Component flags;

  HALVIX_PORTABLE bool operator()(Index item) const
  {
    return flags.at(blockTable.slotOf(item)) != 0;
  }
};

/// Labels an item with its own block, or with `blocks` if it is flagged and so to be dropped.
struct LabelUnflagged
{
  IsFlagged isFlagged;
  Slot blocks;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index item) const
  {
    labels[item] = isFlagged(item) ? blocks : isFlagged.blockTable.ofItem(item).block;
  }
};

} // namespace halvix::particles
