// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Progress.h"

#include <array>

namespace halvix
{

/// Fills an allocated Int32 or Int64 array with 0, `corners`, 2 `corners` and so on. These are the
/// offsets of cells that all have that many corners, and for 1 also the connectivity of vertices.
HALVIX_EXPORT void fillRegularOffsets(const HostArray& offsets, Index corners);

/// Gives each sample of a structured grid the mean of the cells around it, in floating point.
/// Hidden cells are left out. A cell that is NaN or `missingValue` makes all its corners NaN.
HALVIX_EXPORT HostArray averageCellsToSamples(const ArrayView& cells, const Flags& hidden,
  double missingValue, const std::array<Index, 3>& samples, Progress& progress);

} // namespace halvix
