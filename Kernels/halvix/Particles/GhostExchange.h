// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

/// A block as ParticleGhosts gave it, with other properties or values.
struct LinkedParticles
{
  Index owned = 0;
  Index ghosts = 0;

  /// As in HostParticles.
  const std::int32_t* ownerBlocks = nullptr;
  const Index* ownerIndices = nullptr;
  const std::int32_t* images = nullptr;

  /// As in ParticleSource.
  std::vector<ArrayView> properties;
};

struct ExchangedProperty : ParticleProperty
{
  /// How ghosts are merged into their owners before they are refreshed, if they are.
  std::optional<Merge> merge;
};

struct ExchangeResult
{
  /// For each block, each property.
  std::vector<std::vector<HostArray>> blocks;

  Report report;
};

/// Points or blocks were removed or reordered since their links were made.
class HALVIX_EXPORT BrokenLinks : public BadInput
{
public:
  explicit BrokenLinks(const std::string& sign)
    : BadInput(text("Points were removed or reordered since the ghosts were made: ", sign,
        ". Put the filter that did so after this one, or make the ghosts again."))
  {
  }
};

/// Moves values along the links between owners and ghosts, with no search.
class HALVIX_EXPORT GhostExchange : public Algorithm
{
public:
  /// With a communicator, the ranks give their blocks in the order of their numbers.
  ExchangeResult run(const Execution& execution, const std::vector<ExchangedProperty>& properties,
    const std::vector<LinkedParticles>& blocks);
};

} // namespace halvix
