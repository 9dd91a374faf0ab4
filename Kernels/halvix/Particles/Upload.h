// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"

namespace halvix::particles
{

/// Splits the sources' particles evenly and in order among the blocks, and uploads them. `progress`
/// is the upload's fraction of the run's progress.
Cloud upload(const Blocks& blocks, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, double progress);

Index countOf(const std::vector<ParticleSource>& sources);

/// Notes where the sources lie.
Workload withInputs(Workload workload, const std::vector<ParticleSource>& sources);

} // namespace halvix::particles
