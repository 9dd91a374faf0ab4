// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/BoxTree.h"
#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/MigrationKernels.h"

namespace halvix::particles
{

/// The boxes of the blocks of all ranks, which every rank knows.
struct Decomposition
{
  Space space;

  /// Whether a particle beyond a face that is not periodic has no owner.
  bool confines;

  /// They tile Space::reach().
  std::vector<Box> reaches;

  BoxTree tree;

  [[nodiscard]] Box boxOf(int block) const { return clamped(reaches[block], space.box); }
};

/// It depends on the set of positions alone, not on their order or on where they are. It may wrap
/// them.
Decomposition decompose(const Cloud& cloud, const ParticleDistribution& distribution);

/// Wraps the positions, and counts those of all ranks. Without any, the bounds are the origin.
Census takeCensus(const Cloud& cloud, const Space& space);

/// A warning if a periodic box ends at the outermost particles, which then lie on each other. Call
/// it before they are wrapped.
std::optional<std::string> warningOfPeriodicBox(const Cloud& cloud, const Space& space);

/// Cuts a part of Space::reach() into a grid of near-cubic boxes.
std::vector<Box> divideEvenly(const Box& reach, const Space& space, int blocks);

/// Cuts the space along its axes until the blocks own equal counts.
std::vector<Box> balance(const Cloud& cloud, const Space& space, bool confines);

} // namespace halvix::particles
