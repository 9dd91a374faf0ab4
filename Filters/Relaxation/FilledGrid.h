// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ImageProblem.h"

#include "halvix/Relaxation/HoleFilling.h"

namespace halvix::filters
{

/// The marker of a raster whose bands GDAL's reader has made the components of one array. That
/// reader then hides the wrong cells, so only the marker tells the holes.
std::optional<double> markerOfBands(const ImageProblem& grid);

/// Puts the filled field and the array Filled into a shallow copy of the grid, and shows the
/// samples that were filled. Returns the names of the other arrays, which have no data at those it
/// showed.
std::vector<std::string> putFilled(
  const ImageProblem& grid, const FilledField& result, vtkDataObject& copy);

/// Sets the field data Holes and FilledSamples.
void labelWithCounts(vtkDataObject& output, const FilledField& result);

} // namespace halvix::filters
