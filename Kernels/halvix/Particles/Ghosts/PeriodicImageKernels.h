// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Particles/Boxes/BoxTree.h"
#include "halvix/Particles/SubdomainView.h"

namespace halvix::particles
{

/// How many periods a copy of a particle is moved by, on each axis.
using Image = std::array<int, 3>;

/// The images that can matter, numbered in lexical order.
struct ImageRange
{
  /// Either way. 0 on an axis that is not periodic.
  Image reach{};

  std::array<double, 3> period{};

  [[nodiscard]] HALVIX_PORTABLE Slot countOn(int axis) const { return 2 * reach[axis] + 1; }

  [[nodiscard]] HALVIX_PORTABLE Slot encode(const Image& image) const
  {
    return ((image[0] + reach[0]) * countOn(1) + image[1] + reach[1]) * countOn(2) + image[2] +
      reach[2];
  }

  [[nodiscard]] HALVIX_PORTABLE Image decode(Slot code) const
  {
    const Slot row = code / countOn(2);
    const Slot layer = row / countOn(1);
    return { static_cast<int>(layer) - reach[0],
      static_cast<int>(row - layer * countOn(1)) - reach[1],
      static_cast<int>(code - row * countOn(2)) - reach[2] };
  }

  /// An unmoved coordinate keeps its bits.
  [[nodiscard]] HALVIX_PORTABLE double shifted(double coordinate, int axis, int periods) const
  {
    return periods == 0 ? coordinate : coordinate + periods * period[axis];
  }
};

/// Whether an item lies outside the region of its block in which it can be nobody's ghost.
template <class Real>
struct IsNearAFace
{
  Positions<Real> positions;

  /// For each block from `firstBlock` on.
  const Region<Real>* interiors;
  int firstBlock;

  HALVIX_PORTABLE bool operator()(Index item) const
  {
    const Row row = positions.rows.ofItem(item);
    return !interiors[row.block - firstBlock].holds(positions.at(Rows::slotIn(row, item)));
  }
};

/// Finds the images of items in boxes. The test is made in double, before an image is rounded.
template <class Real>
struct ImageSearch
{
  Positions<Real> positions;
  BoxSearch<double> boxes;
  ImageRange range;

  /// The items to search for. Null: all, and an item's own block is a box like any other.
  const Slot* candidates;

  [[nodiscard]] HALVIX_PORTABLE Slot itemOf(Index candidate) const
  {
    return candidates ? candidates[candidate] : static_cast<Slot>(candidate);
  }

  /// Calls `visit(image code, block)`, by rising image.
  template <class Visit>
  HALVIX_PORTABLE void forEachImage(Index item, const Visit& visit) const
  {
    const Row row = positions.rows.ofItem(item);
    const Point<Real> point = positions.at(Rows::slotIn(row, item));
    const Region<double>& hull = boxes.nodes[0].region;
    Image first{};
    Image last{};
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      first[axis] = -range.reach[axis];
      last[axis] = range.reach[axis];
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
      boxes.forEachHolding(
        { range.shifted(point[0], 0, image[0]), range.shifted(point[1], 1, image[1]),
          range.shifted(point[2], 2, image[2]) },
        [&](int block)
        {
          if (!isItself || block != row.block)
          {
            visit(range.encode(image), block);
          }
        });
      image[2] = image[2] < last[2] ? image[2] + 1 : first[2];
      image[1] += image[2] == first[2] ? 1 : 0;
      image[0] += image[1] > last[1] ? 1 : 0;
      image[1] = image[1] > last[1] ? first[1] : image[1];
    }
  }
};

/// What counting has found of each candidate, if its codes and blocks fit 16 bits. Only a particle
/// near a corner has more images, and is searched again to list them.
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

template <class Real>
struct CountImages
{
  ImageSearch<Real> search;
  FirstImages first;
  Index* counts;

  /// Above 1, it counts a sample of the candidates.
  Index stride = 1;

  HALVIX_PORTABLE void operator()(Index candidate) const
  {
    Index count = 0;
    search.forEachImage(search.itemOf(candidate * stride),
      [&](Slot image, int block)
      {
        if (first.found && count < FirstImages::most)
        {
          first.at(candidate, count) = image << FirstImages::bits | block;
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
  FirstImages first;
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
    if (!first.found || count > FirstImages::most)
    {
      search.forEachImage(item, list);
      return;
    }
    for (Index number = 0; number < count; ++number)
    {
      const Slot both = first.at(candidate, number);
      list(both >> FirstImages::bits, both % (1U << FirstImages::bits));
    }
  }
};

/// Replaces items by their slots.
struct FindSlots
{
  Rows rows;
  Slot* entries;

  HALVIX_PORTABLE void operator()(Index entry) const
  {
    entries[entry] = static_cast<Slot>(rows.slotOf(entries[entry]));
  }
};

/// Writes each image's position to its target.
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
    const Point<Real> point = positions.at(slots[entry]);
    const Image image = range.decode(images[entry]);
    const auto moved = [&](int axis)
    { return static_cast<Real>(range.shifted(point[axis], axis, image[axis])); };
    positions.store(
      to.at<Real>(to.places[entry], positions.dimensions), { moved(0), moved(1), moved(2) });
  }
};

} // namespace halvix::particles
