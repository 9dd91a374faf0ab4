// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixGeometryFilter.h"

#include "Common/Leaves.h"

#include "halvix/Device/Parallel.h"

#include <vtkCellData.h>
#include <vtkDataObjectTree.h>
#include <vtkDataObjectTreeRange.h>
#include <vtkIdTypeArray.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtkPVVersion.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <numeric>

namespace
{

constexpr bool isBefore513 = PARAVIEW_VERSION_MAJOR == 5 && PARAVIEW_VERSION_MINOR < 13;

/// Early versions of ParaView append the partitions of a dataset to each other.
bool willBeAppended(vtkDataObject* input)
{
  const auto hasSeveral = [](vtkDataObject* node)
  {
    auto* const partitions = vtkPartitionedDataSet::SafeDownCast(node);
    return partitions && partitions->GetNumberOfPartitions() > 1;
  };
  auto* const tree = vtkDataObjectTree::SafeDownCast(input);
  if (!isBefore513 || !tree)
  {
    return false;
  }
  auto nodes = vtk::Range(tree, vtk::DataObjectTreeOptions::TraverseSubTree);
  return hasSeveral(tree) || std::any_of(nodes.begin(), nodes.end(), hasSeveral);
}

void addNumbers(vtkFieldData& arrays, const char* name, vtkIdType count)
{
  const vtkNew<vtkIdTypeArray> numbers;
  numbers->SetName(name);
  numbers->SetNumberOfValues(count);
  halvix::parallelFor(count, halvix::lightGrain,
    [first = numbers->GetPointer(0)](vtkIdType begin, vtkIdType end)
    { std::iota(first + begin, first + end, begin); });
  arrays.AddArray(numbers);
}

} // namespace

vtkStandardNewMacro(vtkHalvixGeometryFilter);

bool vtkHalvixGeometryFilter::KeepsOrder(vtkDataObject* input) const
{
#if PARAVIEW_VERSION_MAJOR > 5 || PARAVIEW_VERSION_MINOR >= 13
  if (this->GeneratePointNormals)
  {
    return false;
  }
#endif
  const auto isWholeSurface = [](vtkDataObject* leaf)
  {
    auto* const surface = vtkPolyData::SafeDownCast(leaf);
    return surface && !surface->GetCellGhostArray();
  };
  const std::vector<vtkDataObject*> leaves = halvix::filters::leavesOf(input);
  return !this->UseOutline && !this->Triangulate && !this->GenerateFeatureEdges &&
    !this->GenerateCellNormals && std::all_of(leaves.begin(), leaves.end(), isWholeSurface) &&
    !willBeAppended(input);
}

int vtkHalvixGeometryFilter::RequestData(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkDataObject* const input = vtkDataObject::GetData(inputVector[0]);
  vtkDataObject* const output = vtkDataObject::GetData(outputVector);
  const bool keepsOrder = this->KeepsOrder(input);
  const bool isAlone = !this->Controller || this->Controller->GetNumberOfProcesses() == 1;
  if (keepsOrder && isAlone && vtkPolyData::SafeDownCast(input))
  {
    output->ShallowCopy(input);
    // A selection would take those of an earlier extraction for its own.
    output->GetAttributes(vtkDataObject::CELL)->RemoveArray("vtkOriginalCellIds");
    output->GetAttributes(vtkDataObject::POINT)->RemoveArray("vtkOriginalPointIds");
    return 1;
  }
  // Ranks may differ in this, and all still take part in the superclass's communication.
  this->PassThroughCellIds = this->PassThroughPointIds = !keepsOrder;
  const int result = this->Superclass::RequestData(request, inputVector, outputVector);
  if (keepsOrder)
  {
    for (vtkPolyData* const surface : halvix::filters::leavesOf<vtkPolyData>(output))
    {
      addNumbers(*surface->GetCellData(), "vtkOriginalCellIds", surface->GetNumberOfCells());
      addNumbers(*surface->GetPointData(), "vtkOriginalPointIds", surface->GetNumberOfPoints());
    }
  }
  return result;
}
