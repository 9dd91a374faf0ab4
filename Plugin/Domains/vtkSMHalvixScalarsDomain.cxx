// SPDX-License-Identifier: BSD-3-Clause
#include "vtkSMHalvixScalarsDomain.h"

#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMSessionProxyManager.h>

#include <set>
#include <string>
#include <tuple>
#include <utility>

vtkStandardNewMacro(vtkSMHalvixScalarsDomain);

int vtkSMHalvixScalarsDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  vtkSMPropertyHelper helper(property);
  helper.SetUseUnchecked(unchecked);
  if (const char* none = this->GetNoneString())
  {
    helper.SetInputArrayToProcess(vtkDataObject::FIELD_ASSOCIATION_POINTS, none);
    return 1;
  }
  vtkPVDataInformation* data = this->GetInputDataInformation("Input");
  std::set<std::tuple<bool, int, bool, unsigned>> ranking;
  for (unsigned index = 0; data && index < this->GetNumberOfStrings(); ++index)
  {
    const int association = this->GetFieldAssociation(index);
    vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
    if (vtkPVArrayInformation* array = arrays->GetArrayInformation(this->GetString(index)))
    {
      const bool active = array == arrays->GetAttributeInformation(vtkDataSetAttributes::SCALARS);
      ranking.emplace(array->GetNumberOfComponents() > 1, association, !active, index);
    }
  }
  if (ranking.empty())
  {
    return this->Superclass::SetDefaultValues(property, unchecked);
  }
  const unsigned best = std::get<unsigned>(*ranking.begin());
  this->Default = this->GetString(best);
  helper.SetInputArrayToProcess(this->GetFieldAssociation(best), this->Default.c_str());
  return 1;
}

void vtkSMHalvixScalarsDomain::Update(vtkSMProperty* changed)
{
  this->Superclass::Update(changed);
  // Python first connects a new filter to the active source, and keeps the default it finds there.
  vtkSMProperty* const property = this->GetProperty();
  vtkSMProxy* const filter = property ? property->GetParent() : nullptr;
  unsigned index = 0;
  if (filter && !this->Default.empty() && this->GetNumberOfStrings() > 0 &&
    !this->IsInDomain(this->Default.c_str(), index) &&
    std::exchange(this->Default, {}) ==
      vtkSMPropertyHelper(property).GetInputArrayNameToProcess() &&
    !filter->GetSessionProxyManager()->GetProxyName("sources", filter))
  {
    this->SetDefaultValues(property, false);
  }
}

bool vtkSMHalvixScalarsDomain::IsFilteredArray(
  vtkPVDataInformation* data, int association, const char* name)
{
  const bool isOfDataset =
    association == vtkDataObject::POINT || association == vtkDataObject::CELL;
  vtkPVArrayInformation* array = data->GetArrayInformation(name, association);
  return !isOfDataset ||
    (array && (array->GetDataType() == VTK_STRING || array->GetDataType() == VTK_VARIANT)) ||
    std::string(name) == vtkDataSetAttributes::GhostArrayName();
}
