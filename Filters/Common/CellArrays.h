// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

#include "halvix/Mesh/PolyMesh.h"

#include <vtkCellArray.h>
#include <vtkPolyData.h>

class vtkUnstructuredGrid;

/// The arrays that hold a dataset's cells, in any version of VTK.
namespace halvix::filters
{

inline std::array<vtkCellArray*, cellKinds> cellArraysOf(vtkPolyData& data)
{
  return { data.GetVerts(), data.GetLines(), data.GetPolys(), data.GetStrips() };
}

/// See UnstructuredMesh. Any may be null.
struct UnstructuredCells
{
  explicit UnstructuredCells(vtkUnstructuredGrid& grid);

  vtkCellArray* cells = nullptr;
  vtkDataArray* types = nullptr;
  vtkCellArray* faces = nullptr;
  vtkCellArray* facesOfCells = nullptr;
  vtkDataArray* faceLocations = nullptr;
  vtkDataArray* faceStream = nullptr;
};

/// `cells` may be null.
CellList cellListOf(vtkCellArray* cells, Held& held);

} // namespace halvix::filters
