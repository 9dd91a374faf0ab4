// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/PointSmoother.h"

class vtkPointSet;

namespace halvix::filters
{

/// Gives `graph`, which is poly data or an unstructured grid, the points and arrays of `moved` and
/// a line for each edge. A neighbour in another block or rank becomes a ghost point, with the point
/// data of a point that has an edge to it.
void fillWithGraph(vtkPointSet& moved, const SmoothedPoints& smoothed, vtkPointSet& graph);

} // namespace halvix::filters
