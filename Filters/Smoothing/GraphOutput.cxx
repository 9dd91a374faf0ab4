// SPDX-License-Identifier: BSD-3-Clause
#include "GraphOutput.h"

#include "../Common/Arrays.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Mesh/Cells.h"

#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

namespace halvix::filters
{
namespace
{

vtkSmartPointer<vtkCellArray> linesOf(const HostArray& edges)
{
  HostArray offsets{ nullptr, ScalarType::Int64, edges.size / 2 + 1 };
  allocateArrays({ &offsets });
  fillRegularOffsets(offsets, 2);
  auto lines = vtkSmartPointer<vtkCellArray>::New();
  lines->SetData(adopt(offsets, 1, nullptr), adopt(edges, 1, nullptr));
  return lines;
}

void appendFarEnds(vtkPointSet& moved, const SmoothedPoints& smoothed, vtkPointSet& graph)
{
  const Index own = moved.GetNumberOfPoints();
  const Index all = own + smoothed.farEnds.size / 3;
  const vtkNew<vtkPoints> points;
  points->SetDataType(moved.GetPoints()->GetDataType());
  points->GetData()->InsertTuples(0, own, 0, moved.GetPoints()->GetData());
  points->GetData()->InsertTuples(own, all - own, 0, adopt(smoothed.farEnds, 3, nullptr));
  graph.SetPoints(points);

  const vtkNew<vtkIdList> sources;
  sources->SetNumberOfIds(all);
  std::iota(sources->begin(), sources->begin() + own, 0);
  const Index* const ends = smoothed.edges.as<Index>();
  for (Index index = 0; index < smoothed.edges.size; index += 2)
  {
    if (ends[index + 1] >= own)
    {
      sources->SetId(ends[index + 1], ends[index]);
    }
  }
  vtkPointData& from = *moved.GetPointData();
  requireTuplesInAll(from, own, "points");
  vtkPointData& to = *graph.GetPointData();
  to.CopyAllOn();
  to.CopyAllocate(&from, all);
  to.CopyData(&from, sources);

  vtkUnsignedCharArray* const ghosts = graph.AllocatePointGhostArray();
  for (Index point = own; point < all; ++point)
  {
    ghosts->SetValue(point, vtkDataSetAttributes::DUPLICATEPOINT);
    if (vtkDataArray* const ids = to.GetGlobalIds())
    {
      ids->SetComponent(point, 0, -1);
    }
  }
}

} // namespace

void fillWithGraph(vtkPointSet& moved, const SmoothedPoints& smoothed, vtkPointSet& graph)
{
  graph.GetFieldData()->PassData(moved.GetFieldData());
  if (smoothed.farEnds.size > 0)
  {
    appendFarEnds(moved, smoothed, graph);
  }
  else
  {
    graph.SetPoints(moved.GetPoints());
    graph.GetPointData()->ShallowCopy(moved.GetPointData());
  }
  if (auto* const grid = vtkUnstructuredGrid::SafeDownCast(&graph))
  {
    grid->SetCells(VTK_LINE, linesOf(smoothed.edges));
  }
  else
  {
    vtkPolyData::SafeDownCast(&graph)->SetLines(linesOf(smoothed.edges));
  }
}

} // namespace halvix::filters
