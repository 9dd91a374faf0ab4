// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Extent.h"
#include "halvix/Core/Progress.h"

#include <array>

namespace halvix
{

/// The extent of the cells between these samples. A flat axis keeps one layer of them.
inline Extent cellsOf(Extent samples)
{
  for (Index& size : samples.size)
  {
    size -= size > 1 ? 1 : 0;
  }
  return samples;
}

/// The extent with more layers on both sides of each axis that is not flat.
inline Extent grown(Extent samples, Index layers)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index more = samples.size[axis] > 1 ? layers : 0;
    samples = samples.between(axis, samples.first[axis] - more, samples.end(axis) + more);
  }
  return samples;
}

/// The smallest extent of samples that holds all cells but the ghosts. It may be empty.
HALVIX_EXPORT Extent ownedExtent(const Extent& samples, const Flags& ghostCells);

/// Fills an allocated Int32 or Int64 array with 0, `corners`, 2 `corners` and so on. These are the
/// offsets of cells that all have that many corners, and for 1 also the connectivity of vertices.
HALVIX_EXPORT void fillRegularOffsets(const HostArray& offsets, Index corners);

/// Whether integer offsets are those that fillRegularOffsets() writes.
HALVIX_EXPORT bool hasRegularOffsets(const ArrayView& offsets, Index corners);

/// Gives each sample of a structured grid the mean of the cells around it, in floating point.
/// Hidden cells are left out. A cell that is NaN or `missingValue` makes all its corners NaN.
HALVIX_EXPORT HostArray averageCellsToSamples(const ArrayView& cells, const Flags& hidden,
  double missingValue, const std::array<Index, 3>& samples, Progress& progress);

} // namespace halvix
