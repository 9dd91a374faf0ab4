#pragma once

#include "halvix/Particles/Cloud.h"

namespace halvix::particles
{

/// Values in the caller's memory for consecutive slots of a shard.
struct Stretch
{
  Index firstSlot;
  Index count;

  /// Empty: zeros.
  ArrayView values;
};

/// Fills a shard's column from stretches in rising order, and with zeros between them.
void fill(const Cloud& cloud, const Column& column, int shard,
  const std::vector<Stretch>& stretches, double progress);

/// Deals the sources' particles evenly to the blocks, in order. `progress` is the fraction of the
/// run that it is worth.
Cloud upload(const Blocks& blocks, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, double progress);

Index countOf(const std::vector<ParticleSource>& sources);

} // namespace halvix::particles
