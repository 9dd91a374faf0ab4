// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/SubdomainView.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/SerialSort.h"
#include "halvix/Spatial/SitePoints.h"
#include "halvix/Spatial/Within.h"

namespace halvix::particles
{

/// The slots of a subdomain's blocks that hold particles.
struct UsedSlots
{
  /// For each block that owns particles, as in a BlockTable.
  struct Span
  {
    Slot first;
    Slot firstGhost;
    Slot end;
  };

  const Span* spans;
  int count;

  /// The span that holds a slot, or else an empty one.
  [[nodiscard]] HALVIX_PORTABLE Span around(Index slot) const
  {
    const Span* span = spans;
    for (int left = count; left > 1; left -= left / 2)
    {
      span += span[left / 2].first <= slot ? left / 2 : 0;
    }
    return count > 0 && slot >= span->first && slot < span->end ? *span : Span{};
  }
};

/// For each slot: its position, or NaN for a spare one.
template <class Real>
struct ListSlots
{
  Positions<Real> positions;
  UsedSlots used;
  Triple<Real>* listed;

  HALVIX_PORTABLE void operator()(Index slot) const
  {
    listed[slot] =
      slot < used.around(slot).end ? positions.stored(slot) : Triple<Real>{ NAN, NAN, NAN };
  }
};

/// For each place in the sorted slots: counts an owned particle's neighbours in its block into
/// `starts` or, once there are `neighbors`, lists them.
template <class Real>
struct ListPairs
{
  spatial::TreeView<Real> tree;
  spatial::PointsBySite sorted;
  spatial::Balls<Real> balls;
  UsedSlots used;
  bool isHalf;
  Index* starts;
  Slot* neighbors = nullptr;

  HALVIX_PORTABLE void operator()(Index place) const
  {
    const Slot slot = sorted.points[place];
    const UsedSlots::Span span = used.around(slot);
    if (slot >= span.firstGhost || sorted.sites[place] >= static_cast<Slot>(tree.count))
    {
      return;
    }
    Slot* const list = neighbors ? neighbors + starts[slot] : nullptr;
    Index count = 0;
    balls.around(tree.sites[sorted.sites[place]])
      .search(tree,
        [&](Local site, const spatial::Site<Real>& /*position*/, Real /*squared*/)
        {
          for (Slot at = sorted.starts[site]; at < sorted.starts[site + 1]; ++at)
          {
            if (const Slot other = sorted.points[at];
                other != slot && other >= (isHalf ? slot : span.first) && other < span.end)
            {
              if (list)
              {
                list[count] = other - span.first;
              }
              ++count;
            }
          }
        });
    if (list)
    {
      sortSerially(list, count, [](Slot one, Slot other) { return one < other; });
    }
    else
    {
      starts[slot] = count;
    }
  }
};

struct Displacement
{
  double largestSquare = 0;

  HALVIX_PORTABLE void merge(const Displacement& other)
  {
    largestSquare = std::max(largestSquare, other.largestSquare);
  }
};

/// For each item: how far it has moved. A position that is no longer finite has moved without
/// limit.
template <class Real>
struct FindDisplacement
{
  using Value = Displacement;

  Positions<Real> positions;
  const Triple<Real>* before;

  HALVIX_PORTABLE void operator()(Index item, Displacement& largest) const
  {
    const Index slot = positions.blockTable.slotOf(item);
    const double squared = squaredLength(vectorOf(positions.stored(slot)) - vectorOf(before[slot]));
    largest.merge({ std::isnan(squared) ? infinity : squared });
  }
};

} // namespace halvix::particles
