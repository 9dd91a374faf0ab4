// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/PeriodicCell.h"

// How kernels see a subdomain. Its arrays hold one block after the other, each with its owned
// particles, its ghosts and spare slots. A *slot* is an index into those arrays. An *item* is an
// owned particle, numbered through the subdomain without counting ghosts or spare slots.

namespace halvix::particles
{

/// Where a block starts in its subdomain. Blocks that own no particles have no entry.
struct BlockStart
{
  Slot firstItem;
  Slot firstSlot;
  int block;
};

struct BlockTable
{
  const BlockStart* starts;
  int count;

  /// Whether every item's slot equals its item number, so that no search is needed.
  bool gapless;

  /// Blocks mostly have about the same size, so this guesses an item's block.
  float blocksPerItem;

  [[nodiscard]] HALVIX_PORTABLE BlockStart ofItem(Index item) const
  {
    const int guess = std::min(
      static_cast<int>(static_cast<float>(static_cast<Slot>(item)) * blocksPerItem), count - 1);
    const BlockStart guessed = starts[guess];
    const Slot next = starts[std::min(guess + 1, count - 1)].firstItem;
    if (guessed.firstItem <= item && (item < next || guess == count - 1))
    {
      return guessed;
    }
    return lastWhere([&](const BlockStart& start) { return start.firstItem <= item; });
  }

  [[nodiscard]] HALVIX_PORTABLE BlockStart ofSlot(Index slot) const
  {
    return lastWhere([&](const BlockStart& start) { return start.firstSlot <= slot; });
  }

  [[nodiscard]] HALVIX_PORTABLE Index slotOf(Index item) const
  {
    return gapless ? item : slotIn(ofItem(item), item);
  }

  static HALVIX_PORTABLE Index slotIn(const BlockStart& start, Index item)
  {
    return item - start.firstItem + start.firstSlot;
  }

private:
  template <class Holds>
  [[nodiscard]] HALVIX_PORTABLE BlockStart lastWhere(const Holds& holds) const
  {
    const BlockStart* first = starts;
    for (int left = count; left > 1; left -= left / 2)
    {
      first += holds(first[left / 2]) ? left / 2 : 0;
    }
    return *first;
  }
};

template <class Real>
struct Positions
{
  Real* values;
  int dimensions;
  BlockTable blockTable;
  Shear shear;

  /// The position before the tilt, which makes the cell a box.
  [[nodiscard]] HALVIX_PORTABLE Triple<Real> at(Index slot) const { return upright(stored(slot)); }

  [[nodiscard]] HALVIX_PORTABLE Triple<Real> upright(const Triple<Real>& point) const
  {
    return shear.isTilted ? rounded<Real>(shear.upright(vectorOf(point))) : point;
  }

  [[nodiscard]] HALVIX_PORTABLE Triple<Real> stored(Index slot) const
  {
    const Real* const point = values + slot * dimensions;
    return { point[0], point[1], dimensions > 2 ? point[2] : Real{} };
  }

  HALVIX_PORTABLE void store(Real* to, const Triple<Real>& point) const
  {
    to[0] = point[0];
    to[1] = point[1];
    if (dimensions > 2)
    {
      to[2] = point[2];
    }
  }
};

/// One component of an array of any type.
struct Component
{
  /// The value in slot 0, or null if there is no array.
  const void* first;

  ScalarType type;
  int stride;

  [[nodiscard]] HALVIX_PORTABLE double at(Index slot) const
  {
    return withScalarType(type,
      [&](auto zero)
      { return static_cast<double>(static_cast<const decltype(zero)*>(first)[slot * stride]); });
  }
};

/// Reduces one component of all items into a Statistics, which has `add(double)`.
template <class Statistics>
struct ReduceComponent
{
  using Value = Statistics;

  BlockTable blockTable;
  Component values;

  HALVIX_PORTABLE void operator()(Index item, Statistics& statistics) const
  {
    statistics.add(values.at(blockTable.slotOf(item)));
  }
};

} // namespace halvix::particles
