// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkType.h>

#include <vector>

class vtkDataArray;
class vtkHardwareSelector;

namespace halvix::rendering
{

/// What the pixels of a block say in a selector's passes over cells.
struct CellNumbering
{
  /// The number that the shader gives to the block's first triangle.
  vtkIdType firstPrimitive;

  /// Cell arrays with the ids and the blocks to report. Either may be null.
  vtkDataArray* cellIds;
  vtkDataArray* compositeIds;
};

/// Turns the primitive numbers at these pixels into cell ids or block numbers, for a block whose
/// triangles were all drawn. VTK's own translation takes it that degenerate ones were left out.
/// Returns false, and does nothing, if the selector's present pass is of another kind.
bool translateCellPass(vtkHardwareSelector& selector, const CellNumbering& numbering,
  const std::vector<unsigned int>& pixels);

} // namespace halvix::rendering
