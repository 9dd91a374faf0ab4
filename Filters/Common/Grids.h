// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

#include "halvix/Core/Extent.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Spatial/Grid.h"

#include <optional>
#include <string>
#include <vector>

class vtkRectilinearGrid;

/// Helpers for filters on structured datasets.
namespace halvix::filters
{

/// An extent in VTK's form: the first and the last index along each axis.
using Bounds = std::array<int, 6>;

/// Converts an extent from VTK's form. Returns nothing if it is empty.
std::optional<Extent> extentFrom(const int* bounds);

/// The extent of a non-empty image, rectilinear grid or curvilinear grid, or else nothing.
std::optional<Extent> extentOf(vtkDataObject& dataset);

Bounds toVtkExtent(const Extent& extent);

/// The x, y and z coordinate arrays. Any may be null.
std::array<vtkDataArray*, 3> coordinatesOf(vtkRectilinearGrid& grid);

/// Where the samples of an image, a rectilinear grid or a curvilinear grid lie.
decltype(Grid::geometry) geometryOf(vtkDataObject& dataset, Held& held);

/// An error message if a grid is absurdly large or has too few coordinates or points, else "".
std::string gridErrorOf(vtkDataObject& dataset);

/// The ghost flags of `count` points or cells, or null. Throws BadInput for a malformed array.
const std::uint8_t* ghostFlagsOf(vtkDataObject& dataset, bool onCells, Index count, Held& held);

/// Returns `flags`, or empty Flags if none is set, which saves an upload. Most ghost arrays of
/// points have none set.
Flags emptyIfNoneSet(const Flags& flags, Index count);

} // namespace halvix::filters
