// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Request.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace halvix::filters
{

/// Asks for the sources that the block's other arrays will need. Throws BadInput if one is short.
void requestSources(const Block& block, ContourParameters& parameters);

/// Wraps a surface without copying it, and carries the block's other arrays over.
/// `firstGlobalId` is added to its ids.
vtkSmartPointer<vtkPolyData> toPolyData(const Surface& surface, const Block& block,
  const ContourSettings& settings, Index firstGlobalId, Progress& progress);

} // namespace halvix::filters
