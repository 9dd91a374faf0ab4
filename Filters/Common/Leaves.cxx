// SPDX-License-Identifier: BSD-3-Clause
#include "Leaves.h"

#include "Arrays.h"

#include "halvix/Primitives/Bits.h"

#include <vtkCompositeDataIterator.h>
#include <vtkDataObjectTree.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkStringArray.h>

#include <string_view>

namespace halvix::filters
{

bool hasElements(vtkDataObject& leaf)
{
  return leaf.GetNumberOfElements(vtkDataObject::POINT) +
    leaf.GetNumberOfElements(vtkDataObject::CELL) + leaf.GetNumberOfElements(vtkDataObject::ROW) +
    leaf.GetNumberOfElements(vtkDataObject::VERTEX) >
    0;
}

std::vector<Index> blockNumbersOf(vtkDataObject* input)
{
  std::vector<Index> numbers;
  std::vector<std::pair<vtkDataObject*, std::uint64_t>> pending{ { input, 0 } };
  while (!pending.empty())
  {
    const auto [node, path] = pending.back();
    pending.pop_back();
    auto* const blocks = vtkMultiBlockDataSet::SafeDownCast(node);
    auto* const collection = vtkPartitionedDataSetCollection::SafeDownCast(node);
    if (!blocks && !collection)
    {
      numbers.insert(numbers.end(), leavesOf(node).size(), static_cast<Index>(path));
      continue;
    }
    for (unsigned child = blocks ? blocks->GetNumberOfBlocks()
                                 : collection->GetNumberOfPartitionedDataSets();
         child > 0; --child)
    {
      pending.emplace_back(
        blocks ? blocks->GetBlock(child - 1) : collection->GetPartitionedDataSet(child - 1),
        mixBits(path + child));
    }
  }
  return numbers;
}

bool holdsAnyLeaf(vtkDataObject* data)
{
  // An AMR dataset can only hold images, also where VTK makes it a tree.
  return vtkDataObjectTree::SafeDownCast(data) && !data->IsA("vtkOverlappingAMR") &&
    !data->IsA("vtkNonOverlappingAMR");
}

int polyDataTypeFor(vtkDataObject* input)
{
  if (holdsAnyLeaf(input))
  {
    return input->GetDataObjectType();
  }
  return vtkCompositeDataSet::SafeDownCast(input) ? VTK_MULTIBLOCK_DATA_SET : VTK_POLY_DATA;
}

bool provideOutputLike(vtkDataObject& input, vtkInformation* outputInformation)
{
  vtkDataObject* current = vtkDataObject::GetData(outputInformation);
  if (!current || std::string_view(current->GetClassName()) != input.GetClassName())
  {
    outputInformation->Set(
      vtkDataObject::DATA_OBJECT(), vtk::TakeSmartPointer(input.NewInstance()));
  }
  return true;
}

void fillOutput(vtkDataObject* input, vtkDataObject& output, const ResultOfLeaf& resultOf)
{
  if (auto* const composite = vtkCompositeDataSet::SafeDownCast(input))
  {
    auto* const tree = vtkCompositeDataSet::SafeDownCast(&output);
    tree->CopyStructure(composite);
    tree->GetFieldData()->PassData(input->GetFieldData());
    std::size_t index = 0;
    const auto block = vtk::TakeSmartPointer(composite->NewIterator());
    for (block->InitTraversal(); !block->IsDoneWithTraversal(); block->GoToNextItem())
    {
      tree->SetDataSet(block, resultOf(*block->GetCurrentDataObject(), index++));
    }
  }
  else if (input)
  {
    output.ShallowCopy(resultOf(*input, 0));
  }
}

void finishLeaf(vtkDataObject& leaf, vtkDataObject& result, const std::string& summary)
{
  result.GetFieldData()->PassData(leaf.GetFieldData());
  labelWithBackend(result, summary);
}

void passOtherFieldData(vtkDataObject* input, vtkDataObject& result)
{
  const std::vector<vtkDataObject*> leaves = leavesOf(input);
  vtkDataObject* const firstLeaf =
    leaves.empty() || leaves.front() == input ? nullptr : leaves.front();
  for (vtkDataObject* source : { input, firstLeaf })
  {
    for (vtkAbstractArray* const array : arraysOf(source ? source->GetFieldData() : nullptr))
    {
      if (!result.GetFieldData()->HasArray(array->GetName()))
      {
        result.GetFieldData()->AddArray(array);
      }
    }
  }
}

void labelWithBackend(vtkDataObject& output, const std::string& summary)
{
  setFieldData<vtkStringArray, std::string>(output, "HalvixBackend", { summary });
}

} // namespace halvix::filters
