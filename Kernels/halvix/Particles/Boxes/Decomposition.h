// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/MigrationKernels.h"
#include "halvix/Spatial/BoxTree.h"

namespace halvix::particles
{

/// The boxes of the blocks of all ranks, which every rank knows.
struct Decomposition
{
  PeriodicCell space;

  /// Whether a particle beyond a face that is not periodic has no owner.
  bool confines;

  /// The blocks' boxes, with non-periodic outer faces at infinity. They tile
  /// PeriodicCell::extendedBox().
  std::vector<Box> extendedBoxes;

  BoxTree tree;

  [[nodiscard]] Box boxOf(int block) const { return clamped(extendedBoxes[block], space.box); }
};

/// Computes the blocks' boxes, and may wrap the positions. The result depends only on the set of
/// positions, not on their order or on which rank or partition holds them.
Decomposition decompose(const Cloud& cloud, const ParticleDistribution& distribution);

/// Wraps the positions, and counts and bounds them over all ranks. If none is finite, the bounds
/// are the origin.
PositionStats positionStatsOf(const Cloud& cloud, const PeriodicCell& space);

/// Warns if a periodic box ends at the outermost particles, so that those on opposite faces
/// coincide. Call this before the positions are wrapped.
std::optional<std::string> warningOfPeriodicBox(const Cloud& cloud, const PeriodicCell& space);

/// Cuts the space along its axes until the blocks own equal counts.
std::vector<Box> balance(const Cloud& cloud, const PeriodicCell& space, bool confines);

} // namespace halvix::particles
