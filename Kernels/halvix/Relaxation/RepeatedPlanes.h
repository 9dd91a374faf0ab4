// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Job.h"

/// Handles periodic images whose last plane repeats the first. All ranks call these functions.
namespace halvix::relaxation
{

/// Copies the first plane's result to each repeated last plane.
void copyToRepeatedPlanes(const Job& job, const Collectives& ranks, RelaxedField& result);

/// Warns of each periodic axis on which the data seem to contradict `repeatedLastPlane`.
void warnOfRepeatedPlanes(const Job& job, const Collectives& ranks, RelaxedField& result);

} // namespace halvix::relaxation
