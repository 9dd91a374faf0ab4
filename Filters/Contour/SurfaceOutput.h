// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Request.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace halvix::filters
{

/// Turns on `vertexSources` and `cellSources` if the block has other arrays to carry to the output.
/// Throws BadInput if an array has too few tuples.
void requestSources(const Block& block, ContourParameters& parameters);

/// Wraps a surface without copying it, and carries the block's other arrays over. `firstGlobalId`
/// is added to the surface's global ids.
vtkSmartPointer<vtkPolyData> toPolyData(const Surface& surface, const Block& block,
  const ContourSettings& settings, Index firstGlobalId, Progress& progress);

} // namespace halvix::filters
