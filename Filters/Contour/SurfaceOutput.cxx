// SPDX-License-Identifier: BSD-3-Clause
#include "SurfaceOutput.h"

#include "../Common/Arrays.h"
#include "CarriedArrays.h"

#include "halvix/Device/Parallel.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>

namespace halvix::filters
{
namespace
{

vtkDataSet& datasetOf(const Block& block)
{
  return *vtkDataSet::SafeDownCast(block.dataset);
}

const vtkAbstractArray* contouredPointArray(const Block& block)
{
  return block.onCells ? nullptr : block.array;
}

void carryArrays(const Surface& surface, const Block& block, const ContourSettings& settings,
  vtkPolyData& output, Progress& progress)
{
  vtkDataSet& input = datasetOf(block);
  interpolatePointArrays(input, contouredPointArray(block), settings.missingValue,
    { surface.edges.as<Index>(), surface.weights.as<double>(), surface.edgeStrides,
      surface.vertexCount() },
    *output.GetPointData(), progress);
  copyCellArrays(*input.GetCellData(), surface.cellSources.as<Index>(), surface.cellCount(),
    *output.GetCellData(), progress);
}

vtkSmartPointer<vtkDataArray> globalIdsOf(const Surface& surface, Index firstGlobalId)
{
  static_assert(sizeof(vtkIdType) == sizeof(Index));
  parallelFor(firstGlobalId > 0 ? surface.globalIds.size : 0, lightGrain,
    [&, ids = surface.globalIds.as<Index>()](Index begin, Index end)
    {
      for (Index vertex = begin; vertex < end; ++vertex)
      {
        ids[vertex] += firstGlobalId;
      }
    });
  auto ids = vtkSmartPointer<vtkIdTypeArray>::New();
  ids->SetName("GlobalIds");
  adoptInto(*ids, surface.globalIds);
  return ids;
}

} // namespace

void requestSources(const Block& block, ContourParameters& parameters)
{
  vtkDataSet& input = datasetOf(block);
  requireTuplesInAll(*input.GetPointData(), input.GetNumberOfPoints(), "points");
  requireTuplesInAll(*input.GetCellData(), input.GetNumberOfCells(), "cells");
  parameters.vertexSources |= hasArraysToCarry(*input.GetPointData(), contouredPointArray(block));
  parameters.cellSources |= hasArraysToCarry(*input.GetCellData(), nullptr);
}

vtkSmartPointer<vtkPolyData> toPolyData(const Surface& surface, const Block& block,
  const ContourSettings& settings, Index firstGlobalId, Progress& progress)
{
  auto output = vtkSmartPointer<vtkPolyData>::New();
  vtkNew<vtkPoints> points;
  points->SetData(adopt(surface.points, 3, "Points"));
  output->SetPoints(points);

  vtkNew<vtkCellArray> cells;
  cells->SetData(adopt(surface.offsets, 1, nullptr), adopt(surface.connectivity, 1, nullptr));
  const bool triangles = surface.cornersPerCell == 3;
  triangles ? output->SetPolys(cells) : output->SetLines(cells);

  if (settings.interpolateAttributes)
  {
    carryArrays(surface, block, settings, *output, progress);
  }
  // Unlike SetScalars and the like, this does not remove a carried array that had the same role.
  const auto add = [data = output->GetPointData()](vtkDataArray* array, int role)
  { data->SetActiveAttribute(data->AddArray(array), role); };
  const ContourParameters& wanted = settings.parameters;
  if (wanted.scalars)
  {
    add(adopt(surface.scalars, 1, block.array->GetName()), vtkDataSetAttributes::SCALARS);
  }
  if (wanted.normals && triangles)
  {
    add(adopt(surface.normals, 3, "Normals"), vtkDataSetAttributes::NORMALS);
  }
  if (wanted.gradients)
  {
    add(adopt(surface.gradients, 3, "Gradients"), vtkDataSetAttributes::VECTORS);
  }
  if (wanted.globalIds)
  {
    add(globalIdsOf(surface, firstGlobalId), vtkDataSetAttributes::GLOBALIDS);
  }
  return output;
}

} // namespace halvix::filters
