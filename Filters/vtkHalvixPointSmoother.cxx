// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixPointSmoother.h"

#include "Common/ArrayChoice.h"
#include "Common/Arrays.h"
#include "Common/Update.h"
#include "Scans/Steps.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Smoothing/PointSmoother.h"

#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

using namespace halvix;
using namespace halvix::filters;

namespace
{

/// Whether a leaf keeps its own type instead of becoming poly data. Any point set does, unless the
/// output must hold the graph's lines: then only an unstructured grid does.
bool keepsItsType(vtkDataObject* leaf, bool withGraph)
{
  return withGraph ? vtkUnstructuredGrid::SafeDownCast(leaf) : vtkPointSet::SafeDownCast(leaf);
}

/// A neighbour in another block or rank becomes a ghost point, with the point data of a point that
/// has an edge to it.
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
  for (vtkAbstractArray* const array : arraysOf(&from))
  {
    requireTuples(*array, own, "points");
  }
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

/// The points and arrays of `moved`, with a line for each edge.
vtkSmartPointer<vtkPointSet> graphOf(vtkPointSet& moved, const SmoothedPoints& smoothed)
{
  auto graph =
    vtk::TakeSmartPointer(keepsItsType(&moved, true) ? moved.NewInstance() : vtkPolyData::New());
  graph->GetFieldData()->PassData(moved.GetFieldData());
  if (smoothed.farEnds.size > 0)
  {
    appendFarEnds(moved, smoothed, *graph);
  }
  else
  {
    graph->SetPoints(moved.GetPoints());
    graph->GetPointData()->ShallowCopy(moved.GetPointData());
  }
  HostArray offsets{ nullptr, ScalarType::Int64, smoothed.edges.size / 2 + 1 };
  allocateArrays({ &offsets });
  fillRegularOffsets(offsets, 2);
  const vtkNew<vtkCellArray> lines;
  lines->SetData(adopt(offsets, 1, nullptr), adopt(smoothed.edges, 1, nullptr));
  auto* const grid = vtkUnstructuredGrid::SafeDownCast(graph);
  grid ? grid->SetCells(VTK_LINE, lines) : vtkPolyData::SafeDownCast(graph)->SetLines(lines);
  return graph;
}

vtkSmartPointer<vtkDataObject> resultOf(
  vtkDataObject& leaf, const SmoothedPoints& smoothed, bool withGraph)
{
  auto result = withMovedPoints(leaf, smoothed);
  if (auto* const set = vtkPointSet::SafeDownCast(result); set && withGraph)
  {
    return graphOf(*set, smoothed);
  }
  return result;
}

} // namespace

struct vtkHalvixPointSmoother::vtkInternals
{
  PointSmoother Kernels;
};

vtkStandardNewMacro(vtkHalvixPointSmoother);

vtkHalvixPointSmoother::vtkHalvixPointSmoother()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixPointSmoother::~vtkHalvixPointSmoother() = default;

void vtkHalvixPointSmoother::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Iterations: " << this->Iterations << "\n";
  os << indent << "Lambda: " << this->Lambda << "\n";
  os << indent << "Mu: " << this->Mu << "\n";
  os << indent << "Neighbors: " << this->Neighbors << "\n";
  os << indent << "EllipseRatio: " << this->EllipseRatio << "\n";
  os << indent << "Weights: " << this->Weights << "\n";
  os << indent << "MaximumDisplacement: " << this->MaximumDisplacement << "\n";
  os << indent << "GenerateDisplacement: " << this->GenerateDisplacement << "\n";
  os << indent << "GenerateGraph: " << this->GenerateGraph << "\n";
}

vtkPointSet* vtkHalvixPointSmoother::GetOutput()
{
  return vtkPointSet::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixPointSmoother::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkDataObject* const input = vtkDataObject::GetData(inputVector[0]);
  return ProvideOutput(outputVector, keepsItsType(input, this->GenerateGraph) ? input : nullptr,
    polyDataTypeFor(input));
}

int vtkHalvixPointSmoother::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixPointSmoother::Execute(vtkHalvixUpdate& update)
{
  static_assert(static_cast<int>(SmoothingWeights::Regularized) == REGULARIZED);
  SmoothingParameters parameters;
  parameters.iterations = this->Iterations;
  parameters.lambda = this->Lambda;
  parameters.mu = this->Mu;
  parameters.neighbors = this->Neighbors;
  parameters.ellipseRatio = this->EllipseRatio;
  parameters.weights = static_cast<SmoothingWeights>(this->Weights);
  parameters.maximumDisplacement = this->MaximumDisplacement;
  parameters.generateDisplacements = this->GenerateDisplacement;
  parameters.generateGraph = this->GenerateGraph;

  update.leaveLaterPiecesEmpty();
  Held held;
  const std::vector<PointSource> sources =
    pointSourcesOf(update, ArrayChoice::ifSet(*this, PINNED_ARRAY), held);
  update.identifyInput();
  update.execution.communicator = &update.communicator;
  const SmoothingResult smoothed =
    this->Internals->Kernels.run(update.execution, sources, parameters);
  update.report = smoothed.report;
  if (parameters.generateDisplacements)
  {
    update.warnOfReplacing({ "Displacement" });
  }
  fillOutput(update.input, *update.output,
    [&](vtkDataObject& leaf, std::size_t index)
    {
      auto result = resultOf(leaf, smoothed.sources[index], parameters.generateGraph);
      labelWithBackend(*result, update.report.summary);
      return result;
    });
}
