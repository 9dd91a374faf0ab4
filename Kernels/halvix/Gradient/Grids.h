// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Gradient/Gradient.h"
#include "halvix/Unstructured/Derivatives.h"

namespace halvix::gradient
{

/// The samples or the cells that have the values. Throws BadInput unless the field is whole.
Extent extentOfValues(const GridField& field);

/// Fills the arrays, slab by slab. `progress` is this grid's share of the run.
void differentiateGrid(
  Team& team, const GridField& field, const unstructured::DerivedArrays& arrays, double progress);

} // namespace halvix::gradient
