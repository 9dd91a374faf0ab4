// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/ParticleSet.h"

namespace halvix::particles
{

/// The neighbour lists of a cloud's owned particles, among the particles and ghosts of their
/// blocks. They are valid until a particle changes its slot. All ranks make the same calls.
struct PairLists
{
  PairLists(const Cloud& cloud, const NeighborListOptions& options);

  /// Whether a particle on any rank has moved by more than half the skin.
  [[nodiscard]] bool areStale(const Cloud& cloud) const;

  double skin;

  /// For each slot, and one more.
  PerSubdomain<Index> starts;
  PerSubdomain<Slot> neighbors;

  /// Each slot's position when the lists were made, as a Triple.
  PerSubdomain<std::byte> positions;
};

} // namespace halvix::particles
