// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Grid/Survey.h"

namespace halvix::particles
{

/// One subdomain's part of a rank's subdomain of the grid.
struct Slab
{
  Extent samples;

  /// Its first sample in the rank's arrays, where its samples follow each other.
  Index firstSample = 0;
};

/// Cuts a subdomain across its last axis that has more than one sample. Some slabs may be empty.
std::vector<Slab> slabsOf(const Extent& subdomain, int count);

/// Sums the particles of one subdomain of `arrived` into the result's arrays, and frees them.
/// `progress` is the fraction of the run that it is worth.
void sumSlab(Cloud& arrived, int subdomain, const Slab& slab, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys, const GridResult& result,
  double progress);

} // namespace halvix::particles
