// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/System.h"

namespace halvix::relaxation
{

/// Allocates the result's arrays for this rank's extent.
void allocateOutput(const Job& job, const Tiling& tiling, RelaxedField& result);

/// Downloads one component of this rank's tiles into the result.
template <class Solved>
void download(const System& system, const PerSubdomain<Solved>& solution, RelaxedField& result);

/// Fills in the samples that this rank holds and others have solved. All ranks call this.
void shareWithRanks(const Job& job, const Tiling& tiling, RelaxedField& result);

} // namespace halvix::relaxation
