// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"

namespace halvix::particles
{

/// Deals the sources' particles evenly to the blocks, in order. `progress` is the fraction of the
/// run that it is worth.
Cloud upload(const Blocks& blocks, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, double progress);

Index countOf(const std::vector<ParticleSource>& sources);

} // namespace halvix::particles
