// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Ghosts/GhostPlan.h"

// An order lists, for each item of each subdomain, the item that will take its place.

namespace halvix::particles
{

/// The order that sorts keys of so many bits. They are left sorted.
Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits);

/// Each block's owned particles along a Morton curve through its box.
PerSubdomain<Slot> orderAlongCurve(const Cloud& cloud, const Decomposition& decomposition);

/// The order that undoes another.
PerSubdomain<Slot> inverseOf(const Cloud& cloud, const PerSubdomain<Slot>& order);

/// The one order that does what two do, one after the other.
PerSubdomain<Slot> composed(
  const Cloud& cloud, const PerSubdomain<Slot>& first, const PerSubdomain<Slot>& second);

/// Puts the particles in an order, and keeps their ghosts linked to them.
void reorder(Cloud& cloud, const PerSubdomain<Slot>& order, const GhostPlan* plan);

} // namespace halvix::particles
