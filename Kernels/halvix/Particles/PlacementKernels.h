// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/SubdomainView.h"
#include "halvix/Spatial/BoxTree.h"
#include "halvix/Spatial/ZOrder.h"

// Kernels that find where an owned particle belongs: in which block, and where in its order.

namespace halvix::particles
{

/// Why a particle goes to no block. Such a particle's label is the block count plus its Loss.
enum Loss : int
{
  NotFinite,
  Outside,
  InNoBox,
  LossKinds
};

/// Wraps positions into the periodic domain, and detects those that no block can own.
template <class Real>
struct DomainWrapper
{
  /// Positions in this region need no wrapping and are not lost.
  Region<Real> valid;

  std::array<double, 3> low;
  std::array<double, 3> period;

  /// If `confines` is false, no finite position counts as Outside.
  static DomainWrapper of(const PeriodicCell& space, bool confines)
  {
    DomainWrapper wrapper{ Region<Real>::of(space.extendedBox()), space.box.low, space.period };
    for (int axis = 0; axis < 3; ++axis)
    {
      if (space.period[axis] == 0)
      {
        // Round the faces as positions are rounded, so that a particle on a face stays inside.
        constexpr Real largest = std::numeric_limits<Real>::max();
        const auto bounded = [&](double face)
        { return static_cast<Real>(std::clamp<double>(face, -largest, largest)); };
        wrapper.valid.low[axis] = confines ? bounded(space.box.low[axis]) : -largest;
        wrapper.valid.high[axis] =
          std::nextafter(confines ? bounded(space.box.high[axis]) : largest,
            std::numeric_limits<Real>::infinity());
      }
    }
    return wrapper;
  }

  /// Wraps `point` and stores it in `slot`. Returns its Loss, or LossKinds if it is not lost.
  HALVIX_PORTABLE Loss wrap(const Positions<Real>& positions, Index slot, Triple<Real>& point) const
  {
    if (valid.holds(point))
    {
      return LossKinds;
    }
    if (!isFinite(point))
    {
      return NotFinite;
    }
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      if (period[axis] > 0 && !isValid(point[axis], axis))
      {
        const double rest = std::fmod(point[axis] - low[axis], period[axis]);
        const auto wrapped = static_cast<Real>(low[axis] + (rest < 0 ? rest + period[axis] : rest));
        point[axis] = isValid(wrapped, axis) ? wrapped : valid.low[axis];
      }
    }
    positions.store(positions.values + slot * positions.dimensions,
      positions.shear.isTilted ? tilted(positions, slot, point) : point);
    return valid.holds(point) ? LossKinds : Outside;
  }

private:
  /// Moves the stored position by whole edges, as `wrapped` was moved. If rounding then puts it
  /// outside the cell, it is nudged in.
  HALVIX_PORTABLE Triple<Real> tilted(
    const Positions<Real>& positions, Index slot, Triple<Real>& wrapped) const
  {
    const Vector exact = positions.shear.upright(vectorOf(positions.stored(slot)));
    Vector moved = exact;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      moved[axis] += period[axis] > 0
        ? std::rint((wrapped[axis] - exact[axis]) / period[axis]) * period[axis]
        : 0;
      moved[axis] = period[axis] > 0 && !isValid(static_cast<Real>(moved[axis]), axis)
        ? wrapped[axis]
        : moved[axis];
    }
    Triple<Real> point = rounded<Real>(positions.shear.tilted(moved));
    HALVIX_UNROLL
    for (int axis = 1; axis >= 0; --axis)
    {
      const auto step = static_cast<Real>(std::numeric_limits<Real>::epsilon() *
        (std::abs(point[axis]) + std::abs(low[axis]) + period[axis]));
      for (int nudge = 0;
           nudge < 64 && period[axis] > 0 && !isValid(positions.upright(point)[axis], axis);
           ++nudge)
      {
        point[axis] += positions.upright(point)[axis] < valid.low[axis] ? step : -step;
      }
    }
    wrapped = positions.upright(point);
    return point;
  }

  [[nodiscard]] HALVIX_PORTABLE bool isValid(Real coordinate, int axis) const
  {
    return coordinate >= valid.low[axis] && coordinate < valid.high[axis];
  }
};

/// A coarse grid over the domain with the leaf that holds each cell's centre. Where blocks are
/// even, that leaf holds the whole cell, and no search is needed.
template <class Real>
struct LikelyLeaves
{
  static constexpr int side = 16;
  static constexpr int cells = side * side * side;

  Triple<Real> low;
  Triple<Real> cellsPerLength;

  /// Null among few blocks, where the search is as quick.
  int* leaves;

  [[nodiscard]] HALVIX_PORTABLE int leafAt(const Triple<Real>& point) const
  {
    const auto along = [&](int axis)
    {
      const Real place = (point[axis] - low[axis]) * cellsPerLength[axis];
      return place > 0 ? static_cast<int>(std::min<Real>(place, side - 1)) : 0;
    };
    return leaves[(along(2) * side + along(1)) * side + along(0)];
  }
};

template <class Real>
struct FindLikelyLeaves
{
  LikelyLeaves<Real> likely;
  BoxSearch<Real> boxes;

  HALVIX_PORTABLE void operator()(Index cell) const
  {
    Triple<Real> centre = likely.low;
    auto rest = static_cast<int>(cell);
    for (int axis = 0; axis < 3; ++axis, rest /= likely.side)
    {
      const Real scale = likely.cellsPerLength[axis];
      centre[axis] += scale > 0 ? (static_cast<Real>(rest % likely.side) + Real{ 0.5 }) / scale : 0;
    }
    likely.leaves[cell] = boxes.subtreeOf(centre);
  }
};

/// Wraps each item's position, and labels the item with its owner block, or `blocks` plus its Loss.
template <class Real>
struct LabelOwners
{
  Positions<Real> positions;
  DomainWrapper<Real> wrapper;
  BoxSearch<Real> boxes;
  LikelyLeaves<Real> likely;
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
    if (likely.leaves)
    {
      const BoxNode<Real> leaf = boxes.nodes[likely.leafAt(point)];
      if (loss == LossKinds && leaf.block >= 0 && leaf.region.holds(point))
      {
        labels[item] = leaf.block;
        return;
      }
    }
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

/// For each slot: sets all bits of a flagged position, which makes it NaN in either type.
struct UnplaceFlagged
{
  Component flags;
  std::byte* positions;
  Index positionBytes;

  HALVIX_PORTABLE void operator()(Index slot) const
  {
    if (flags.at(slot) != 0)
    {
      std::memset(positions + slot * positionBytes, 0xFF, positionBytes);
    }
  }
};

/// Maps a block's box to the unit cube.
struct UnitMap
{
  Point low;
  Point scale;
};

/// Keys that order a subdomain's items by block, and then along a Morton curve through its box.
template <class Real>
struct CurveKeys
{
  Positions<Real> positions;

  /// For each block from `firstBlock` on.
  const UnitMap* maps;
  int firstBlock;

  int bitsPerAxis;
  Slot* keys;

  HALVIX_PORTABLE void operator()(Index item) const
  {
    const BlockStart start = positions.blockTable.ofItem(item);
    const Triple<Real> point = positions.at(BlockTable::slotIn(start, item));
    const UnitMap& map = maps[start.block - firstBlock];
    const auto cells = static_cast<double>(1U << bitsPerAxis);
    Triple<Slot> cell{};
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      const double place = (point[axis] - map.low[axis]) * map.scale[axis] * cells;
      cell[axis] = place > 0 ? static_cast<Slot>(std::min(place, cells - 1)) : 0;
    }
    const spatial::MortonCode block = start.block - firstBlock;
    keys[item] = static_cast<Slot>(block << bitsPerAxis * positions.dimensions |
      spatial::mortonCodeOf(cell.x, cell.y, cell.z, positions.dimensions));
  }
};

struct Invert
{
  const Slot* order;
  Slot* inverse;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    inverse[order[index]] = static_cast<Slot>(index);
  }
};

/// Updates the slots of items that have moved within their blocks.
struct RemapSlots
{
  BlockTable blockTable;
  const Slot* newItems;
  Slot* slots;

  HALVIX_PORTABLE void operator()(Index entry) const
  {
    const BlockStart start = blockTable.ofSlot(slots[entry]);
    slots[entry] = static_cast<Slot>(
      BlockTable::slotIn(start, newItems[slots[entry] - start.firstSlot + start.firstItem]));
  }
};

} // namespace halvix::particles
