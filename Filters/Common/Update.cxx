// SPDX-License-Identifier: BSD-3-Clause
#include "Update.h"

#include "halvix/Core/Errors.h"

void vtkHalvixUpdate::warnOfReplacing(const std::vector<const char*>& names, int where)
{
  const std::vector<vtkDataObject*> leaves = halvix::filters::leavesOf(input);
  for (const char* const name : names)
  {
    const auto hasIt = [&](vtkDataObject* leaf)
    {
      vtkFieldData* const arrays = leaf->GetAttributesAsFieldData(where);
      return arrays && arrays->HasArray(name);
    };
    if (std::any_of(leaves.begin(), leaves.end(), hasIt))
    {
      warnings.push_back(halvix::text("The input's array \"", name,
        "\" is replaced by this filter's "
        "own. To keep both, put Rename Arrays before this filter."));
    }
  }
}

bool vtkHalvixUpdate::hasFlatPiece() const
{
  const auto points = input ? halvix::filters::extentOf(*input) : std::nullopt;
  std::vector<halvix::Index> isThick(3);
  for (int axis = 0; axis < 3 && points; ++axis)
  {
    isThick[axis] = points->size[axis] > 1;
  }
  return ranks.maximum(isThick) != isThick;
}

void vtkHalvixUpdate::warnOfReplacedFieldData()
{
  const std::vector<vtkDataObject*> inputs = halvix::filters::leavesOf(input);
  const std::vector<vtkDataObject*> outputs = halvix::filters::leavesOf(output);
  if (inputs.empty() || outputs.empty() || inputs[0]->GetFieldData()->HasArray("HalvixBackend"))
  {
    return;
  }
  std::vector<const char*> replaced;
  for (vtkAbstractArray* const given : halvix::filters::arraysOf(inputs[0]->GetFieldData()))
  {
    const char* const name = given->GetName();
    vtkAbstractArray* const now = outputs[0]->GetFieldData()->GetAbstractArray(name);
    if (name && now && now != given)
    {
      replaced.push_back(name);
    }
  }
  warnOfReplacing(replaced, vtkDataObject::FIELD);
}
