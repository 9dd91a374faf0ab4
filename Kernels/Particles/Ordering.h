#pragma once

#include "halvix/Particles/Ghosts/GhostPlan.h"

// An order lists, for each item of each shard, the item that will take its place.

namespace halvix::particles
{

/// The order that sorts keys of so many bits. They are left sorted.
Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits);

/// Each block's owned particles along a Morton curve through its box.
Spread<Slot> orderAlongCurve(const Cloud& cloud, const Decomposition& decomposition);

/// The order that undoes another.
Spread<Slot> inverseOf(const Cloud& cloud, const Spread<Slot>& order);

/// The one order that does what two do, one after the other.
Spread<Slot> composed(const Cloud& cloud, const Spread<Slot>& first, const Spread<Slot>& second);

/// Puts the particles in an order, and keeps their ghosts linked to them.
void reorder(Cloud& cloud, const Spread<Slot>& order, const GhostPlan* plan);

} // namespace halvix::particles
