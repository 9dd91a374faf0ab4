// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

struct GhostParameters
{
  ParticleDistribution distribution;
  double width = 0;

  /// The properties that ghosts carry; the others are zero. Without a list, all of them.
  std::optional<std::vector<int>> properties;
};

struct GhostResult
{
  /// This rank's blocks.
  std::vector<HostParticles> blocks;

  ParticleLosses losses;
  Report report;

  /// Warnings for the user, the same on all ranks.
  std::vector<std::string> warnings{};
};

/// Takes particles to their blocks, and gives each block its ghosts, as ParticleSet does. The
/// result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT ParticleGhosts : public Algorithm
{
public:
  /// If only the width or the ghosts' properties differ from the last run, the distributed
  /// particles that are still on the devices are reused.
  GhostResult run(const Execution& execution, const ParticleLayout& layout,
    const std::vector<ParticleSource>& sources, const GhostParameters& parameters);
};

} // namespace halvix
