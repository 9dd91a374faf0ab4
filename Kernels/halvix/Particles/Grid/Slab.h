// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Grid/Survey.h"

namespace halvix::particles
{

/// The part of a rank's piece of the grid that one partition sums.
struct Slab
{
  Extent samples;

  /// The index of the slab's first sample in the rank's arrays, where its samples are contiguous.
  Index firstSample = 0;
};

/// Cuts a piece across its last axis that has more than one sample. Some slabs may be empty.
std::vector<Slab> slabsOf(const Extent& piece, int count);

/// Sums the particles of one subdomain of `arrived` into the result's arrays, and frees those
/// particles. `progress` is this call's fraction of the run's progress.
void sumSlab(Cloud& arrived, int subdomain, const Slab& slab, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys, const GridResult& result,
  double progress);

} // namespace halvix::particles
