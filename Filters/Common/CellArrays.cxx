// SPDX-License-Identifier: BSD-3-Clause
#include "CellArrays.h"

#include <vtkIdTypeArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

namespace halvix::filters
{
namespace
{

// The first of each pair is taken if it compiles. Version numbers would not do, since ParaView
// takes its VTK from between two releases.

template <class Grid>
auto typesIn(Grid& grid, int /*preferred*/) -> decltype(grid.GetCellTypes())
{
  return grid.GetCellTypes();
}

template <class Grid>
vtkDataArray* typesIn(Grid& grid, long /*otherwise*/)
{
  return grid.GetCellTypesArray();
}

template <class Grid>
auto findFaces(Grid& grid, UnstructuredCells& found, int /*preferred*/)
  -> decltype(void(grid.GetPolyhedronFaceLocations()))
{
  found.faces = grid.GetPolyhedronFaces();
  found.facesOfCells = grid.GetPolyhedronFaceLocations();
}

template <class Grid>
void findFaces(Grid& grid, UnstructuredCells& found, long /*otherwise*/)
{
  found.faceLocations = grid.GetFaceLocations();
  found.faceStream = grid.GetFaces();
}

} // namespace

UnstructuredCells::UnstructuredCells(vtkUnstructuredGrid& grid)
  : cells(grid.GetCells())
  , types(typesIn(grid, 0))
{
  findFaces(grid, *this, 0);
}

CellList cellListOf(vtkCellArray* cells, Held& held)
{
  if (!cells || cells->GetNumberOfCells() <= 0)
  {
    return {};
  }
  const ArrayView connectivity = hold(viewValues(*cells->GetConnectivityArray()), held);
  // Newer VTKs compute the offsets of cells of one size, instead of storing them.
  if (vtkDataArray& offsets = *cells->GetOffsetsArray();
      offsets.HasStandardMemoryLayout() || cells->IsHomogeneous() <= 0)
  {
    return { connectivity, hold(viewValues(offsets), held) };
  }
  return { connectivity, {}, static_cast<int>(cells->IsHomogeneous()) };
}

} // namespace halvix::filters
