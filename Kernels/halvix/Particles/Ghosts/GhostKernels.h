// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Particles/SubdomainView.h"
#include "halvix/Primitives/ReproducibleSum.h"

namespace halvix::particles
{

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
