// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Cloud.h"

namespace halvix::particles
{

/// Wraps the positions, and takes each particle to the block that owns it. If this throws BadInput,
/// no particle has changed its block.
ParticleLosses migrate(
  Cloud& cloud, const Decomposition& decomposition, ParticleDistribution::Outside outside);

/// Removes the owned particles whose flag is not zero. Returns how many all ranks removed.
Index removeFlagged(Cloud& cloud, const Column& flags);

} // namespace halvix::particles
