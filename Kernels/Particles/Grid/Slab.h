#pragma once

#include "halvix/Particles/Grid/Survey.h"

namespace halvix::particles
{

/// One shard's part of a rank's piece of the grid.
struct Slab
{
  Extent samples;

  /// Its first sample in the rank's arrays, where its samples follow each other.
  Index firstSample = 0;
};

/// Cuts a piece across its last axis that has more than one sample. Some slabs may be empty.
std::vector<Slab> slabsOf(const Extent& piece, int count);

/// Sums the particles of one shard of `arrived` into the result's arrays, and frees them.
/// `progress` is the fraction of the run that it is worth.
void sumSlab(Cloud& arrived, int shard, const Slab& slab, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys, const GridResult& result,
  double progress);

} // namespace halvix::particles
