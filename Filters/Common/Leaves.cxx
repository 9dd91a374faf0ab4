// SPDX-License-Identifier: BSD-3-Clause
#include "Leaves.h"

#include <vtkCompositeDataIterator.h>
#include <vtkDataObjectTree.h>
#include <vtkDataObjectTypes.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include <string_view>

namespace halvix::filters
{
namespace
{

template <class Visit>
void forEachBlock(vtkCompositeDataSet& composite, const Visit& visit)
{
  const auto block = vtk::TakeSmartPointer(composite.NewIterator());
  for (block->InitTraversal(); !block->IsDoneWithTraversal(); block->GoToNextItem())
  {
    visit(*block);
  }
}

} // namespace

std::vector<vtkDataObject*> leavesOf(vtkDataObject* input)
{
  std::vector<vtkDataObject*> leaves;
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(input))
  {
    forEachBlock(*composite,
      [&](vtkCompositeDataIterator& block) { leaves.push_back(block.GetCurrentDataObject()); });
  }
  else if (input)
  {
    leaves.push_back(input);
  }
  return leaves;
}

bool hasElements(vtkDataObject& leaf)
{
  return leaf.GetNumberOfElements(vtkDataObject::POINT) +
    leaf.GetNumberOfElements(vtkDataObject::CELL) + leaf.GetNumberOfElements(vtkDataObject::ROW) +
    leaf.GetNumberOfElements(vtkDataObject::VERTEX) >
    0;
}

void provideOutput(vtkDataObject* input, vtkInformation* outputInformation, int leafType)
{
  int type = leafType;
  if (vtkCompositeDataSet::SafeDownCast(input))
  {
    // An AMR dataset can only hold images.
    type =
      vtkDataObjectTree::SafeDownCast(input) ? input->GetDataObjectType() : VTK_MULTIBLOCK_DATA_SET;
  }
  provideOutputOfType(outputInformation, type);
}

void provideOutputOfType(vtkInformation* outputInformation, int type)
{
  vtkDataObject* current = vtkDataObject::GetData(outputInformation);
  if (!current || current->GetDataObjectType() != type)
  {
    outputInformation->Set(
      vtkDataObject::DATA_OBJECT(), vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(type)));
  }
}

void provideOutputLike(vtkDataObject& input, vtkInformation* outputInformation)
{
  vtkDataObject* current = vtkDataObject::GetData(outputInformation);
  if (!current || std::string_view(current->GetClassName()) != input.GetClassName())
  {
    outputInformation->Set(
      vtkDataObject::DATA_OBJECT(), vtk::TakeSmartPointer(input.NewInstance()));
  }
}

void fillOutput(vtkDataObject* input, const std::vector<vtkSmartPointer<vtkDataObject>>& results,
  vtkDataObject* output)
{
  auto* composite = vtkCompositeDataSet::SafeDownCast(input);
  if (!composite)
  {
    if (input)
    {
      output->ShallowCopy(results.at(0));
    }
    return;
  }
  auto* tree = vtkCompositeDataSet::SafeDownCast(output);
  tree->CopyStructure(composite);
  tree->GetFieldData()->PassData(input->GetFieldData());
  std::size_t next = 0;
  forEachBlock(*composite,
    [&](vtkCompositeDataIterator& block) { tree->SetDataSet(&block, results.at(next++)); });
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
    vtkFieldData* arrays = source ? source->GetFieldData() : nullptr;
    for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index)
    {
      if (!result.GetFieldData()->HasArray(arrays->GetArrayName(index)))
      {
        result.GetFieldData()->AddArray(arrays->GetAbstractArray(index));
      }
    }
  }
}

void labelWithBackend(vtkDataObject& output, const std::string& summary)
{
  vtkNew<vtkStringArray> label;
  label->SetName("HalvixBackend");
  label->InsertNextValue(summary);
  output.GetFieldData()->AddArray(label);
}

} // namespace halvix::filters
