#pragma once

#include "halvix/Particles/Particles.h"

#include <memory>

// The steps of ParticleSet for particles that start and end in host memory. An instance serves one
// thread at a time. It throws the errors of Errors.h, after which it can run again. Results are the
// same, bit for bit, for every Execution.

namespace halvix
{

class Executor;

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
};

/// Takes particles to their blocks, and gives each block its ghosts.
class HALVIX_EXPORT ParticleGhosts
{
public:
  ParticleGhosts();
  ~ParticleGhosts();
  ParticleGhosts(const ParticleGhosts&) = delete;
  ParticleGhosts& operator=(const ParticleGhosts&) = delete;

  /// The distributed particles stay on the devices while only the width and the ghosts' properties
  /// change.
  GhostResult run(const Execution& execution, const ParticleLayout& layout,
    const std::vector<ParticleSource>& sources, const GhostParameters& parameters);

  /// Frees what is kept on devices.
  void release();

private:
  std::unique_ptr<Executor> executor_;
};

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
class HALVIX_EXPORT GhostExchange
{
public:
  GhostExchange();
  ~GhostExchange();
  GhostExchange(const GhostExchange&) = delete;
  GhostExchange& operator=(const GhostExchange&) = delete;

  /// With a communicator, the ranks give their blocks in the order of their numbers.
  ExchangeResult run(const Execution& execution, const std::vector<ExchangedProperty>& properties,
    const std::vector<LinkedParticles>& blocks);

private:
  std::unique_ptr<Executor> executor_;
};

} // namespace halvix
