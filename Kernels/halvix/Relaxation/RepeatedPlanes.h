// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Job.h"

/// Periodic images that hold both ends of the period. All ranks call these.
namespace halvix::relaxation
{

/// Gives each repeated plane the result of the first.
void copyToRepeatedPlanes(const Job& job, const Collectives& ranks, RelaxedField& result);

/// Warns of each periodic axis whose last plane seems to repeat the first, and is not said to, or
/// the reverse.
void warnOfRepeatedPlanes(const Job& job, const Collectives& ranks, RelaxedField& result);

} // namespace halvix::relaxation
