// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Slot.h"

#include <algorithm>

namespace halvix
{

/// Disjoint sets that any number of threads may unite at once, with no lock (Jaiganesh and
/// Burtscher, 2018). A parent's index is never above its child's, so a set's root is its first
/// member, whatever the threads' timing. A root is its own parent.
struct UnionFind
{
  Local* parents;

  [[nodiscard]] HALVIX_PORTABLE Local rootOf(Local at) const
  {
    for (Local parent = atomic::load(parents + at); parent != at;)
    {
      const Local grandparent = atomic::load(parents + parent);
      if (grandparent != parent)
      {
        atomic::store(parents + at, grandparent);
      }
      at = parent;
      parent = grandparent;
    }
    return at;
  }

  HALVIX_PORTABLE void unite(Local one, Local other) const
  {
    for (one = rootOf(one), other = rootOf(other); one != other;)
    {
      const Local later = std::max(one, other);
      one = std::min(one, other);
      const Local parent = atomic::compareAndSwap(parents + later, later, one);
      other = parent == later ? one : parent;
    }
  }
};

} // namespace halvix
