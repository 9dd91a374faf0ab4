// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/SubdomainView.h"
#include "halvix/Spatial/ZOrder.h"

namespace halvix::particles
{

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

struct WriteIndices
{
  Slot* numbers;

  HALVIX_PORTABLE void operator()(Index index) const { numbers[index] = static_cast<Slot>(index); }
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
