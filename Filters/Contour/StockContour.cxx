// SPDX-License-Identifier: BSD-3-Clause
#include "StockContour.h"

#include "../Common/Arrays.h"
#include "../Common/Leaves.h"
#include "StockNoData.h"

#include <vtkCallbackCommand.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellDataToPointData.h>
#include <vtkContourFilter.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridContour.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkThreshold.h>
#include <vtkUnstructuredGrid.h>

#include <array>

namespace halvix::filters
{
namespace
{

using ProgressCallback = std::function<bool(double)>;

/// Updates a VTK filter, forwards its progress, and aborts it if `progress` returns false.
void update(vtkAlgorithm& filter, const ProgressCallback& progress)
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

/// Returns the chosen component as an array of its own. Integers are converted to floating point,
/// so that means and isovalues are not rounded.
vtkSmartPointer<vtkDataArray> valuesOf(const Block& block, int component)
{
  vtkDataArray& array = *block.array;
  const int type = floatingVtkTypeFor(array.GetDataType());
  auto values = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  if (array.GetNumberOfComponents() == 1 && array.GetDataType() == type)
  {
    values->ShallowCopy(&array);
  }
  else
  {
    values->SetNumberOfTuples(array.GetNumberOfTuples());
    values->CopyComponent(0, &array, component);
  }
  values->SetName(valuesName);
  return values;
}

/// Throws BadInput if a cell has an invalid point id, since VTK's filters would read out of bounds.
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

/// A shallow copy of the block with the array `valuesName` added, and otherwise only the arrays
/// that should reach the output.
vtkSmartPointer<vtkDataObject> workingCopy(const Block& block, const ContourSettings& settings)
{
  requireCellsWithinPoints(*block.dataset);
  auto copy = shallowCopyOf(*block.dataset);
  const bool isTree = vtkHyperTreeGrid::SafeDownCast(copy) != nullptr;
  for (const int where : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkDataSetAttributes* arrays = copy->GetAttributes(where);
    for (int index = arrays ? arrays->GetNumberOfArrays() - 1 : -1; index >= 0; --index)
    {
      vtkAbstractArray* array = arrays->GetAbstractArray(index);
      const bool chosen = array == block.array;
      if (chosen || settings.interpolateAttributes || array == arrays->GetGhostArray())
      {
        requireTuples(*array, copy->GetNumberOfElements(where),
          where == vtkDataObject::POINT ? "points" : "cells");
      }
      if ((chosen && (isTree || !block.onCells)) ||
        (!settings.interpolateAttributes && array != arrays->GetGhostArray()))
      {
        arrays->RemoveArray(index);
      }
    }
  }
  copy->GetAttributes(block.onCells ? vtkDataObject::CELL : vtkDataObject::POINT)
    ->AddArray(valuesOf(block, settings.component));
  return copy;
}

void moveValuesToPoints(vtkDataSet& dataset, const ProgressCallback& progress)
{
  vtkNew<vtkCellDataToPointData> average;
  average->SetInputData(&dataset);
  average->ProcessAllArraysOff();
  average->AddCellDataArray(valuesName);
  update(*average, progress);
  dataset.GetPointData()->AddArray(average->GetOutput()->GetPointData()->GetArray(valuesName));
  dataset.GetCellData()->RemoveArray(valuesName);
}

template <class Filter>
StockResult run(Filter& filter, vtkDataObject& input, int association,
  const ContourSettings& settings, const ProgressCallback& progress)
{
  const std::vector<double>& isovalues = settings.parameters.isovalues;
  filter.SetInputDataObject(&input);
  filter.SetInputArrayToProcess(0, 0, 0, association, valuesName);
  filter.SetLocator(settings.locator);
  filter.SetNumberOfContours(static_cast<int>(isovalues.size()));
  for (int index = 0; index < static_cast<int>(isovalues.size()); ++index)
  {
    filter.SetValue(index, isovalues[index]);
  }
  update(filter, progress);
  auto surface = vtkSmartPointer<vtkPolyData>::New();
  surface->ShallowCopy(filter.GetOutputDataObject(0));
  return { surface, text("VTK (", filter.GetClassName(), ")") };
}

/// Returns the input without the cells that have a corner whose value is not finite.
vtkSmartPointer<vtkDataSet> withoutGaps(vtkDataSet& input, const ProgressCallback& progress)
{
  const HeldView values = viewValues(*input.GetPointData()->GetArray(valuesName));
  Index point = 0;
  while (point < values.view.size && std::isfinite(values.view.at(point)))
  {
    ++point;
  }
  if (point == values.view.size)
  {
    return &input;
  }
  vtkNew<vtkThreshold> finite;
  finite->SetInputData(&input);
  finite->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, valuesName);
  finite->SetLowerThreshold(std::numeric_limits<double>::lowest());
  finite->SetUpperThreshold(std::numeric_limits<double>::max());
  update(*finite, progress);
  return finite->GetOutput();
}

StockResult runOnDataSet(vtkDataSet& input, const Block& block, const ContourSettings& settings,
  const ProgressCallback& progress)
{
  replaceNoDataWithNan(input, block, settings);
  const MaskedAverages averages(input);
  if (block.onCells)
  {
    moveValuesToPoints(input, progress);
  }
  const ContourParameters& parameters = settings.parameters;
  vtkNew<vtkContourFilter> filter;
  filter->SetComputeNormals(parameters.normals);
  filter->SetComputeScalars(parameters.scalars);
  filter->SetGenerateTriangles(settings.generateTriangles);
  static_assert(static_cast<int>(Precision::Double) == vtkAlgorithm::DOUBLE_PRECISION);
  static_assert(static_cast<int>(Precision::Automatic) == vtkAlgorithm::DEFAULT_PRECISION);
  filter->SetOutputPointsPrecision(static_cast<int>(parameters.precision));
  StockResult result = run(*filter, *withoutGaps(input, progress),
    vtkDataObject::FIELD_ASSOCIATION_POINTS, settings, progress);
  averages.restoreIn(*result.surface->GetPointData());
  return result;
}

} // namespace

StockResult contourWithVtk(
  const Block& block, const ContourSettings& settings, const ProgressCallback& progress)
{
  if (!vtkDataSet::SafeDownCast(block.dataset) && !vtkHyperTreeGrid::SafeDownCast(block.dataset))
  {
    throw BadInput(
      text("A ", block.dataset->GetClassName(), " cannot be contoured. Extract the other blocks."));
  }
  const vtkSmartPointer<vtkDataObject> input = workingCopy(block, settings);
  StockResult result;
  if (auto* dataset = vtkDataSet::SafeDownCast(input))
  {
    result = runOnDataSet(*dataset, block, settings, progress);
  }
  else
  {
    const vtkNew<vtkHyperTreeGridContour> filter;
    result = run(*filter, *input, vtkDataObject::FIELD_ASSOCIATION_CELLS, settings, progress);
  }

  vtkPolyData& surface = *result.surface;
  if (surface.GetCellGhostArray())
  {
    surface.RemoveGhostCells();
  }
  vtkPointData& arrays = *surface.GetPointData();
  if (const vtkSmartPointer<vtkDataArray> values = arrays.GetArray(valuesName))
  {
    arrays.RemoveArray(valuesName);
    if (settings.parameters.scalars)
    {
      values->SetName(block.array->GetName());
      arrays.SetActiveAttribute(arrays.AddArray(values), vtkDataSetAttributes::SCALARS);
    }
  }
  return result;
}

std::string lostOptionsWarning(const Block& block, const ContourSettings& settings)
{
  const ContourParameters& parameters = settings.parameters;
  const bool isTree = vtkHyperTreeGrid::SafeDownCast(block.dataset) != nullptr;
  std::string lost;
  for (const auto& [asked, name] :
    { std::pair(parameters.gradients, "ComputeGradients"),
      std::pair(isTree && settings.missingValue, "UseMissingValue"),
      std::pair(parameters.closeBorders, "CloseBorders"),
      std::pair(parameters.globalIds, "GenerateGlobalIds"),
      std::pair(isTree && parameters.precision != Precision::Automatic, "OutputPointsPrecision") })
  {
    lost += asked ? text(lost.empty() ? "" : ", ", name) : "";
  }
  return lost.empty()
    ? lost
    : text("A ", block.dataset->GetClassName(), " goes to VTK's own filter, which ", "ignores ",
        lost, ". Resample it to an image to use that.");
}

} // namespace halvix::filters
