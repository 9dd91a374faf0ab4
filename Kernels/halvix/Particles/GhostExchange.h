// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

/// A block from ParticleGhosts, whose properties or values may have changed since.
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
  /// If set, ghost values are merged into their owners in this way before the ghosts are refreshed.
  std::optional<Merge> merge;
};

struct ExchangeResult
{
  /// Indexed by block and then by property.
  std::vector<std::vector<HostArray>> blocks;

  Report report;
};

/// Thrown if points or blocks were removed or reordered after ghosts were linked to their owners.
class HALVIX_EXPORT BrokenLinks : public BadInput
{
public:
  explicit BrokenLinks(const std::string& sign)
    : BadInput(text("Points were removed or reordered since the ghosts were made: ", sign,
        ". Put the filter that did so after this one, or make the ghosts again."))
  {
  }
};

/// Exchanges values between owners and ghosts by the stored owner indices, with no spatial search.
class HALVIX_EXPORT GhostExchange : public Algorithm
{
public:
  /// With a communicator, the ranks give their blocks in the order of their numbers.
  ExchangeResult run(const Execution& execution, const std::vector<ExchangedProperty>& properties,
    const std::vector<LinkedParticles>& blocks);
};

} // namespace halvix
