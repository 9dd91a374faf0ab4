// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

#include "halvix/Core/Extent.h"

#include <optional>
#include <string>
#include <vector>

class vtkDataObject;

/// What filters on structured datasets share.
class vtkRectilinearGrid;

namespace halvix::filters
{

/// An extent as VTK has it.
using Bounds = std::array<int, 6>;

/// Nothing for an empty extent.
std::optional<Extent> extentFrom(const int* bounds);

/// Of an image, a rectilinear or a curvilinear grid.
std::optional<Extent> extentOf(vtkDataObject& dataset);

Bounds boundsOf(const Extent& extent);

/// Along each axis. Any may be null.
std::array<vtkDataArray*, 3> coordinatesOf(vtkRectilinearGrid& grid);

/// For the user: why a grid cannot be read, being absurdly large or short of positions. Or nothing.
std::string flawOfGrid(vtkDataObject& dataset);

/// The ghost flags of `count` points or cells, or null. Throws BadInput for a malformed array.
const std::uint8_t* ghostFlagsOf(vtkDataObject& dataset, bool onCells, Index count, Held& held);

/// Drops flags of which none is set, as most ghost arrays of points are: they cost an upload.
Flags unlessAllClear(const Flags& flags, Index count);

} // namespace halvix::filters
