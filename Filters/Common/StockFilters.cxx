// SPDX-License-Identifier: BSD-3-Clause
#include "StockFilters.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/NoData.h"

#include <vtkCallbackCommand.h>
#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersion.h>

namespace halvix::filters
{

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

void requireUsableCells(vtkDataObject& dataset)
{
  requireCellsWithinPoints(dataset);
#if VTK_MAJOR_VERSION == 9 && VTK_MINOR_VERSION == 3 && VTK_BUILD_VERSION >= 20240000
  auto* const grid = vtkUnstructuredGrid::SafeDownCast(&dataset);
  for (Index cell = 0; grid && cell < grid->GetNumberOfCells(); ++cell)
  {
    if (grid->GetCellType(cell) == VTK_CONVEX_POINT_SET)
    {
      throw BadInput(
        "The mesh has convex point sets, on which the VTK of ParaView 5.13 corrupts memory. "
        "Save these cells as polyhedra, or use another ParaView.");
    }
  }
#endif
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
