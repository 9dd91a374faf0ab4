// SPDX-License-Identifier: BSD-3-Clause
#include "StockFilters.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/NoData.h"

#include <vtkCallbackCommand.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkConvexPointSet.h>
#include <vtkMath.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVector.h>

#include <algorithm>

namespace halvix::filters
{
namespace
{

/// Replaces the ids of points by the outward triangles of their hull, or by none if that is flat.
void replaceByFaceStream(vtkIdList& ids, vtkPoints& points, vtkConvexPointSet& hull)
{
  // Sorted, so that neighbours split their common face alike.
  std::vector<vtkIdType> corners(ids.begin(), ids.end());
  std::sort(corners.begin(), corners.end());
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  hull.GetPointIds()->Reset();
  hull.GetPoints()->Reset();
  vtkVector3d centre(0.0);
  for (const vtkIdType corner : corners)
  {
    // VTK is safe only where the ids count from 0.
    vtkVector3d point;
    points.GetPoint(corner, point.GetData());
    hull.GetPointIds()->InsertNextId(hull.GetPoints()->InsertNextPoint(point.GetData()));
    for (int axis = 0; axis < 3; ++axis)
    {
      centre[axis] += point[axis] / static_cast<double>(corners.size());
    }
  }
  hull.GetPoints()->Modified();
  ids.Reset();
  if (corners.size() < 4 || !std::isfinite(centre.Norm()))
  {
    return;
  }
  hull.Initialize();
  const int faces = hull.GetNumberOfFaces();
  if (faces > 0)
  {
    ids.InsertNextId(faces);
  }
  for (int face = 0; face < faces; ++face)
  {
    vtkIdList& local = *hull.GetFace(face)->GetPointIds();
    std::array<vtkIdType, 3> triangle{};
    std::array<vtkVector3d, 3> rays;
    for (int at = 0; at < 3; ++at)
    {
      triangle[at] = corners[local.GetId(at)];
      vtkMath::Subtract(points.GetPoint(triangle[at]), centre.GetData(), rays[at].GetData());
    }
    if (rays[0].Cross(rays[1]).Dot(rays[2]) < 0)
    {
      std::swap(triangle[0], triangle[1]);
    }
    for (const vtkIdType id : { vtkIdType(3), triangle[0], triangle[1], triangle[2] })
    {
      ids.InsertNextId(id);
    }
  }
}

} // namespace

void updateStock(vtkAlgorithm& filter, const ProgressCallback& progress)
{
  vtkNew<vtkCallbackCommand> relay;
  relay->SetClientData(const_cast<ProgressCallback*>(&progress));
  relay->SetCallback(
    [](vtkObject* caller, unsigned long /*event*/, void* callback, void* fraction)
    {
      if (!(*static_cast<ProgressCallback*>(callback))(*static_cast<double*>(fraction)))
      {
        vtkAlgorithm::SafeDownCast(caller)->SetAbortExecuteAndUpdateTime();
      }
    });
  filter.AddObserver(vtkCommand::ProgressEvent, relay);
  filter.Update();
  if (!progress(1))
  {
    throw Aborted();
  }
}

void requireCellsWithinPoints(vtkDataObject& dataset)
{
  std::vector<vtkCellArray*> lists;
  if (auto* const mesh = vtkPolyData::SafeDownCast(&dataset))
  {
    lists = { mesh->GetVerts(), mesh->GetLines(), mesh->GetPolys(), mesh->GetStrips() };
  }
  else if (auto* const grid = vtkUnstructuredGrid::SafeDownCast(&dataset))
  {
    lists = { grid->GetCells() };
  }
  const Index points = dataset.GetNumberOfElements(vtkDataObject::POINT);
  for (vtkCellArray* const cells : lists)
  {
    std::array range{ 0.0, -1.0 };
    if (cells && cells->GetNumberOfConnectivityIds() > 0)
    {
      cells->GetConnectivityArray()->GetRange(range.data());
    }
    if (range[0] < 0 || range[1] >= static_cast<double>(points))
    {
      throw BadInput(text("The input's cells name points ", range[0], " to ", range[1],
        ", and it has ", points, ". Correct the mesh."));
    }
  }
}

void replaceByHulls(vtkDataObject& copy, const std::set<int>& types)
{
  auto* const grid = vtkUnstructuredGrid::SafeDownCast(&copy);
  const Index cells = grid ? grid->GetNumberOfCells() : 0;
  Index first = 0;
  while (first < cells && types.count(grid->GetCellType(first)) == 0)
  {
    ++first;
  }
  if (first == cells)
  {
    return;
  }
  const vtkNew<vtkUnstructuredGrid> changed;
  changed->SetPoints(grid->GetPoints());
  changed->AllocateEstimate(cells, 8);
  const vtkNew<vtkConvexPointSet> hull;
  const vtkNew<vtkIdList> ids;
  for (Index cell = 0; cell < cells; ++cell)
  {
    int type = grid->GetCellType(cell);
    if (types.count(type) == 0)
    {
      grid->GetFaceStream(cell, ids);
    }
    else
    {
      grid->GetCellPoints(cell, ids);
      replaceByFaceStream(*ids, *grid->GetPoints(), *hull);
      type = ids->GetNumberOfIds() > 0 ? VTK_POLYHEDRON : VTK_EMPTY_CELL;
    }
    changed->InsertNextCell(type, ids);
  }
  changed->GetPointData()->ShallowCopy(grid->GetPointData());
  changed->GetCellData()->ShallowCopy(grid->GetCellData());
  changed->GetFieldData()->ShallowCopy(grid->GetFieldData());
  grid->ShallowCopy(changed);
}

vtkSmartPointer<vtkDataArray> withNanForNoData(
  vtkDataArray& array, std::optional<double> missingValue, const Flags& hidden, Index tuples)
{
  const HeldView values = viewValues(array);
  const Marker marker(missingValue, values.view.type);
  if (!hidden.bytes && !marker.findIn(values.view))
  {
    return &array;
  }
  const int width = array.GetNumberOfComponents();
  auto copy =
    vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(floatingVtkTypeFor(array.GetDataType())));
  copy->DeepCopy(&array);
  for (Index index = 0; index < tuples * width; ++index)
  {
    if (marker.matches(values.view.at(index)) || isSet(hidden, index / width))
    {
      copy->SetComponent(index / width, static_cast<int>(index % width), NAN);
    }
  }
  return copy;
}

} // namespace halvix::filters
