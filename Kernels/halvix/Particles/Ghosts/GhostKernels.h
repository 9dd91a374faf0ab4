// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Particles/SubdomainView.h"
#include "halvix/Primitives/ReproducibleSum.h"
#include "halvix/Spatial/BoxTree.h"

namespace halvix::particles
{

/// The periodic images that the search considers. An image's code is its place in lexical order.
struct ImageRange
{
  /// The largest shift in either direction, in periods. 0 on an axis that is not periodic.
  Image maxShift{};

  Periods periods{};

  [[nodiscard]] HALVIX_PORTABLE Slot countOn(int axis) const { return 2 * maxShift[axis] + 1; }

  [[nodiscard]] HALVIX_PORTABLE Slot encode(const Image& image) const
  {
    return ((image[0] + maxShift[0]) * countOn(1) + image[1] + maxShift[1]) * countOn(2) +
      image[2] + maxShift[2];
  }

  [[nodiscard]] HALVIX_PORTABLE Image decode(Slot code) const
  {
    const Slot row = code / countOn(2);
    const Slot layer = row / countOn(1);
    return { static_cast<int>(layer) - maxShift[0],
      static_cast<int>(row - layer * countOn(1)) - maxShift[1],
      static_cast<int>(code - row * countOn(2)) - maxShift[2] };
  }

  /// For a coordinate before the tilt.
  [[nodiscard]] HALVIX_PORTABLE double shifted(double coordinate, int axis, int steps) const
  {
    return steps == 0 ? coordinate : coordinate + steps * periods.lengths[axis];
  }
};

/// Whether an item lies outside its block's interior, and so may be a ghost of some block.
template <class Real>
struct IsNearAFace
{
  Positions<Real> positions;

  /// For each block from `firstBlock` on.
  const Region<Real>* interiors;
  int firstBlock;

  HALVIX_PORTABLE bool operator()(Index item) const
  {
    const BlockStart start = positions.blockTable.ofItem(item);
    return !interiors[start.block - firstBlock].holds(
      positions.at(BlockTable::slotIn(start, item)));
  }
};

/// The first images that CountImages found for each candidate, so that ListImages need not search
/// again. Codes and blocks must fit 16 bits. Only a particle near a corner has more images.
struct FirstImages
{
  static constexpr int most = 3;
  static constexpr int bits = 16;

  Slot* found;
  Index candidates;

  [[nodiscard]] HALVIX_PORTABLE Slot& at(Index candidate, Index number) const
  {
    return found[number * candidates + candidate];
  }
};

/// Finds the boxes that hold each periodic image of an item. Images are tested in double, before
/// they are rounded to Real.
template <class Real>
struct ImageSearch
{
  Positions<Real> positions;
  BoxSearch<double> boxes;
  ImageRange range;

  /// The items to search for. If null, all are searched, and the unshifted item in its own block
  /// counts as an image too.
  const Slot* candidates;

  /// If there are radii, the boxes have been grown for the largest.
  Component radii{};
  double largestRadius = 0;
  Point reachPerRadius{};

  FirstImages remembered{};

  [[nodiscard]] HALVIX_PORTABLE Slot itemOf(Index candidate) const
  {
    return candidates ? candidates[candidate] : static_cast<Slot>(candidate);
  }

  /// Calls `visit(image code, block)` for each image and each box that holds it, by rising code.
  template <class Visit>
  HALVIX_PORTABLE void forEachImage(Index item, const Visit& visit) const
  {
    const BlockStart start = positions.blockTable.ofItem(item);
    const Triple<Real> point = positions.at(BlockTable::slotIn(start, item));
    const Vector excess = vectorOf(reachPerRadius) *
      (radii.first ? largestRadius - radii.at(BlockTable::slotIn(start, item)) : 0);
    const auto shrunk = [&](const Region<double>& box) {
      return radii.first ? Region<double>{ box.low + excess, box.high - excess } : box;
    };
    const Region<double> hull = shrunk(boxes.nodes[0].region);
    Image first{};
    Image last{};
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      first[axis] = -range.maxShift[axis];
      last[axis] = range.maxShift[axis];
      while (first[axis] <= last[axis] &&
        !(range.shifted(point[axis], axis, first[axis]) >= hull.low[axis]))
      {
        ++first[axis];
      }
      while (first[axis] <= last[axis] &&
        range.shifted(point[axis], axis, last[axis]) >= hull.high[axis])
      {
        --last[axis];
      }
    }

    // One loop, so that the threads of a warp stay together whichever axes they step along.
    const bool any = first[0] <= last[0] && first[1] <= last[1] && first[2] <= last[2];
    for (Image image = first; any && image[0] <= last[0];)
    {
      const bool isItself = candidates && image[0] == 0 && image[1] == 0 && image[2] == 0;
      const Vector shifted{ range.shifted(point[0], 0, image[0]),
        range.shifted(point[1], 1, image[1]), range.shifted(point[2], 2, image[2]) };
      const auto found = [&](int block)
      {
        if (!isItself || block != start.block)
        {
          visit(range.encode(image), block);
        }
      };
      radii.first ? boxes.query(
                      0, boxes.count,
                      [&](const Region<double>& box) { return shrunk(box).holds(shifted); }, found)
                  : boxes.forEachHolding(shifted, found);
      image[2] = image[2] < last[2] ? image[2] + 1 : first[2];
      image[1] += image[2] == first[2] ? 1 : 0;
      image[0] += image[1] > last[1] ? 1 : 0;
      image[1] = image[1] > last[1] ? first[1] : image[1];
    }
  }
};

template <class Real>
struct CountImages
{
  ImageSearch<Real> search;
  Index* counts;

  /// If above 1, only every stride-th candidate is counted, as a sample.
  Index stride = 1;

  HALVIX_PORTABLE void operator()(Index candidate) const
  {
    Index count = 0;
    search.forEachImage(search.itemOf(candidate * stride),
      [&](Slot image, int block)
      {
        if (search.remembered.found && count < FirstImages::most)
        {
          search.remembered.at(candidate, count) = image << FirstImages::bits | block;
        }
        ++count;
      });
    counts[candidate] = count;
  }
};

template <class Real>
struct ListImages
{
  ImageSearch<Real> search;
  const Index* firsts;
  Slot* items;
  Slot* images;
  Slot* labels;

  HALVIX_PORTABLE void operator()(Index candidate) const
  {
    const Slot item = search.itemOf(candidate);
    Index entry = firsts[candidate];
    const auto list = [&](Slot image, Slot block)
    {
      items[entry] = item;
      images[entry] = image;
      labels[entry++] = block;
    };
    const Index count = firsts[candidate + 1] - entry;
    if (!search.remembered.found || count > FirstImages::most)
    {
      search.forEachImage(item, list);
      return;
    }
    for (Index number = 0; number < count; ++number)
    {
      const Slot both = search.remembered.at(candidate, number);
      list(both >> FirstImages::bits, both % (1U << FirstImages::bits));
    }
  }
};

/// Replaces items by their slots.
struct FindSlots
{
  BlockTable blockTable;
  Slot* entries;

  HALVIX_PORTABLE void operator()(Index entry) const
  {
    entries[entry] = static_cast<Slot>(blockTable.slotOf(entries[entry]));
  }
};

/// Writes each image's shifted position to the place that the scatter map gives it.
template <class Real>
struct MoveImages
{
  Positions<Real> positions;
  ImageRange range;
  const Slot* slots;
  const Slot* images;
  ScatterMap to;

  HALVIX_PORTABLE void operator()(Index entry) const
  {
    const Triple<Real> point = positions.stored(slots[entry]);
    const Image image = range.decode(images[entry]);
    const Vector shift = range.periods.shiftBy(image[0], image[1], image[2]);
    // No shift leaves a coordinate bit for bit.
    const auto moved = [&](int axis)
    { return shift[axis] == 0 ? point[axis] : static_cast<Real>(point[axis] + shift[axis]); };
    positions.store(
      to.at<Real>(to.places[entry], positions.dimensions), { moved(0), moved(1), moved(2) });
  }
};

/// A ghost's owner (block, and index in that block) and the code of its periodic image.
struct Link
{
  int block;
  Slot index;
  Slot image;
};

struct WriteLinks
{
  BlockTable blockTable;
  const Slot* slots;
  const Slot* images;
  ScatterMap to;

  HALVIX_PORTABLE void operator()(Index entry) const
  {
    const BlockStart start = blockTable.ofSlot(slots[entry]);
    *to.at<Link>(
      to.places[entry], 1) = { start.block, slots[entry] - start.firstSlot, images[entry] };
  }
};

template <class T>
HALVIX_PORTABLE T merged(Merge merge, T left, T right)
{
  if (merge == Merge::Sum)
  {
    if constexpr (std::is_integral_v<T>)
    {
      return static_cast<T>(static_cast<std::uint64_t>(+left) + static_cast<std::uint64_t>(+right));
    }
    else
    {
      return left + right;
    }
  }
  if constexpr (std::is_floating_point_v<T>)
  {
    left = std::isnan(left) ? right : left;
  }
  return (merge == Merge::Minimum ? right < left : right > left) ? right : left;
}

/// Merges ghosts into their owners. An owner's entries are adjacent, and the thread of the first
/// entry merges them all, so there are no atomics and the order is fixed.
template <class T>
struct MergeGhosts
{
  const Slot* slots;
  Index entries;
  ScatterMap ghosts;
  int components;
  Merge merge;

  HALVIX_PORTABLE void operator()(Index first) const
  {
    const Slot slot = slots[first];
    if (first > 0 && slots[first - 1] == slot)
    {
      return;
    }
    T* const owner = reinterpret_cast<T*>(ghosts.array) + Index{ slot } * components;
    for (Index entry = first; entry < entries && slots[entry] == slot; ++entry)
    {
      const T* const ghost = ghosts.at<T>(ghosts.places[entry], components);
      for (int component = 0; component < components; ++component)
      {
        owner[component] = merged(merge, owner[component], ghost[component]);
      }
    }
  }
};

/// The sum and extremes of one component, for ParticleSet::reduce. All are independent of order.
struct Summary
{
  ReproducibleSum finite;
  double notFinite = 0;
  double least = infinity;
  double most = -infinity;

  HALVIX_PORTABLE void add(double value)
  {
    finite.add(std::isfinite(value) ? value : 0);
    notFinite += std::isfinite(value) ? 0 : value;
    // Adding 0 turns -0 into 0, so that the extremes do not depend on the order.
    least = std::min(least, value + 0.0);
    most = std::max(most, value + 0.0);
  }

  HALVIX_PORTABLE void merge(const Summary& other)
  {
    finite.merge(other.finite);
    notFinite += other.notFinite;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

} // namespace halvix::particles
