// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Cloud.h"

namespace halvix::particles
{

/// Wraps the positions, and takes each particle to its owner. Nothing has moved if it throws
/// BadInput.
ParticleLosses migrate(
  Cloud& cloud, const Decomposition& decomposition, ParticleDistribution::Outside outside);

/// Removes the owned particles whose flag is not zero, and returns how many all ranks had.
Index removeFlagged(Cloud& cloud, const Column& flags);

} // namespace halvix::particles
