// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/CellArrays.h"
#include "../Common/Gather.h"
#include "../Common/StockFilters.h"

#include "halvix/Mesh/PointRemoval.h"

#include <vtkCellData.h>
#include <vtkExplicitStructuredGrid.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

namespace halvix::filters
{
namespace
{

vtkSmartPointer<vtkAbstractArray> pickListed(
  vtkAbstractArray& array, const Array& sources, Progress& progress)
{
  return pick(array, sources.size, progress,
    [list = sources.as<Index>()](Index tuple) { return list[tuple]; });
}

void pickArrays(
  vtkDataSet& from, bool onCells, const Array& sources, vtkDataSet& to, Progress& progress)
{
  vtkDataSetAttributes& arrays = *attributesOf(from, onCells);
  for (vtkAbstractArray* const array : arraysOf(&arrays))
  {
    requireTuples(*array, from, onCells);
    addWithRoles(
      *attributesOf(to, onCells), pickListed(*array, sources, progress), rolesOf(arrays, array));
  }
}

vtkSmartPointer<vtkCellArray> cellArrayOf(const PointRemoval::Cells& cells)
{
  auto made = vtkSmartPointer<vtkCellArray>::New();
  made->SetData(adopt(cells.offsets, 1, nullptr), adopt(cells.connectivity, 1, nullptr));
  return made;
}

// The next three give `to` the cells that remain, and return their sources.

Array keepCellsOf(vtkPolyData& from, PointRemoval& removal, vtkPolyData& to, Progress& progress)
{
  const std::array setters{ &vtkPolyData::SetVerts, &vtkPolyData::SetLines, &vtkPolyData::SetPolys,
    &vtkPolyData::SetStrips };
  std::array<Array, cellKinds> sources;
  std::array<Index, cellKinds + 1> firstGiven{};
  std::array<Index, cellKinds + 1> firstLeft{};
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    Held held;
    const CellList cells = cellListOf(cellArraysOf(from)[kind], held);
    if (cells.count() > 0)
    {
      const PointRemoval::Cells left = removal.remainingOf(cells, kind == 0);
      (to.*setters[kind])(cellArrayOf(left));
      sources[kind] = left.sources;
    }
    firstGiven[kind + 1] = firstGiven[kind] + cells.count();
    firstLeft[kind + 1] = firstLeft[kind] + sources[kind].size;
  }
  return gatherTuples(from.GetCellData()->GetNumberOfArrays() > 0 ? firstLeft.back() : 0, 1,
    progress,
    [&](Index cell, int /*component*/)
    {
      const int kind = rangeOf(firstLeft, cell);
      return firstGiven[kind] + sources[kind].as<Index>()[cell - firstLeft[kind]];
    });
}

Array keepCellsOf(
  const UnstructuredCells& from, PointRemoval& removal, vtkUnstructuredGrid& to, Progress& progress)
{
  Held held;
  const ArrayView types = hold(viewValues(*from.types), held);
  const PointRemoval::Cells left = removal.remainingOf(cellListOf(from.cells, held), false, types);
  const vtkNew<vtkUnsignedCharArray> typesLeft;
  adoptInto(*typesLeft,
    gatherTuples(left.sources.size, 1, progress,
      [&](Index cell, int /*component*/)
      { return static_cast<const std::uint8_t*>(types.data)[left.sources.as<Index>()[cell]]; }));
  to.SetCells(typesLeft, cellArrayOf(left));
  return left.sources;
}

/// For polyhedra and structured grids, through VTK's interface for one cell at a time.
Array keepAnyCellsOf(
  vtkPointSet& from, PointRemoval& removal, vtkUnstructuredGrid& to, Progress& progress)
{
  requireCellsWithinPoints(from);
  const Index* const indices = removal.newIndices().as<Index>();
  std::vector<Index> sources;
  const vtkNew<vtkIdList> points;
  to.AllocateEstimate(from.GetNumberOfCells(), 4);
  for (Index cell = 0; cell < from.GetNumberOfCells(); ++cell)
  {
    progress.advance();
    const int type = from.GetCellType(cell);
    from.GetCellPoints(cell, points);
    const Index corners = points->GetNumberOfIds();
    std::transform(points->begin(), points->end(), points->begin(),
      [&](vtkIdType point) { return indices[point]; });
    points->DeleteId(-1);
    if (type == VTK_EMPTY_CELL ||
      points->GetNumberOfIds() < (type == VTK_POLY_VERTEX ? 1 : corners))
    {
      continue;
    }
    if (type == VTK_POLYHEDRON)
    {
      // The number of faces, and then each face's size and points.
      vtkUnstructuredGrid::SafeDownCast(&from)->GetFaceStream(cell, points);
      for (vtkIdType* face = points->begin() + 1; face < points->end(); face += *face + 1)
      {
        std::transform(
          face + 1, face + 1 + *face, face + 1, [&](vtkIdType point) { return indices[point]; });
      }
    }
    to.InsertNextCell(type, points);
    sources.push_back(cell);
  }
  return gatherTuples(static_cast<Index>(sources.size()), 1, progress,
    [&](Index cell, int /*component*/) { return sources[cell]; });
}

Array keepCells(vtkPointSet& from, PointRemoval& removal, vtkPointSet& to, Progress& progress)
{
  if (auto* const poly = vtkPolyData::SafeDownCast(&from))
  {
    return keepCellsOf(*poly, removal, *vtkPolyData::SafeDownCast(&to), progress);
  }
  auto* const toGrid = vtkUnstructuredGrid::SafeDownCast(&to);
  if (!toGrid || from.GetNumberOfCells() == 0)
  {
    return {};
  }
  if (auto* const grid = vtkUnstructuredGrid::SafeDownCast(&from))
  {
    const UnstructuredCells cells(*grid);
    if (!cells.faceStream && (!cells.faces || cells.faces->GetNumberOfCells() == 0))
    {
      return keepCellsOf(cells, removal, *toGrid, progress);
    }
  }
  return keepAnyCellsOf(from, removal, *toGrid, progress);
}

} // namespace

bool losesItsStructure(vtkDataObject* dataset)
{
  return vtkStructuredGrid::SafeDownCast(dataset) ||
    vtkExplicitStructuredGrid::SafeDownCast(dataset);
}

vtkSmartPointer<vtkPointSet> withoutPoints(
  vtkPointSet& dataset, const ArrayView& isRemoved, Progress& progress)
{
  PointRemoval removal(isRemoved);
  const Array& remaining = removal.remainingPoints();
  if (remaining.size == isRemoved.size && !losesItsStructure(&dataset))
  {
    return &dataset;
  }
  auto result = vtk::TakeSmartPointer(
    losesItsStructure(&dataset) ? vtkUnstructuredGrid::New() : dataset.NewInstance());
  result->GetFieldData()->ShallowCopy(dataset.GetFieldData());
  if (dataset.GetPoints())
  {
    const vtkNew<vtkPoints> points;
    points->SetData(
      vtkDataArray::SafeDownCast(pickListed(*dataset.GetPoints()->GetData(), remaining, progress)));
    result->SetPoints(points);
  }
  pickArrays(dataset, false, remaining, *result, progress);
  pickArrays(dataset, true, keepCells(dataset, removal, *result, progress), *result, progress);
  return result;
}

} // namespace halvix::filters
