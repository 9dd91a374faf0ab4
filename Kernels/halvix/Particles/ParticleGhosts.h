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
  /// This rank's.
  std::vector<HostParticles> blocks;

  ParticleLosses losses;
  Report report;

  /// What the user should be told of the result. All ranks have the same.
  std::vector<std::string> warnings{};
};

/// Takes particles to their blocks, and gives each block its ghosts, as ParticleSet does. The
/// result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT ParticleGhosts : public Algorithm
{
public:
  /// The distributed particles stay on the devices while only the width and the ghosts' properties
  /// change.
  GhostResult run(const Execution& execution, const ParticleLayout& layout,
    const std::vector<ParticleSource>& sources, const GhostParameters& parameters);
};

} // namespace halvix
