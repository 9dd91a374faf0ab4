// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Ghosts/GhostPlan.h"

// An order is a permutation for each subdomain: item i takes the values of item order[i].

namespace halvix::particles
{

/// Sorts keys of `keyBits` bits in place, and returns the order that sorts them.
Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits);

/// The order that sorts each block's owned particles along a Morton curve through its box.
PerSubdomain<Slot> orderAlongCurve(const Cloud& cloud, const Decomposition& decomposition);

/// The order that undoes another.
PerSubdomain<Slot> inverseOf(const Cloud& cloud, const PerSubdomain<Slot>& order);

/// The order that has the effect of applying `first` and then `second`.
PerSubdomain<Slot> composed(
  const Cloud& cloud, const PerSubdomain<Slot>& first, const PerSubdomain<Slot>& second);

/// Permutes the owned particles, and updates the owner slots in `plan` unless that is null.
void reorder(Cloud& cloud, const PerSubdomain<Slot>& order, const GhostPlan* plan);

} // namespace halvix::particles
