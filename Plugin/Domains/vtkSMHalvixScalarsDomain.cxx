#include "vtkSMHalvixScalarsDomain.h"

#include "InputInformation.h"

#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkSMPropertyHelper.h>

#include <set>
#include <string>
#include <tuple>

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
  vtkPVDataInformation* data = halvix::plugin::informationOf(this->GetRequiredProperty("Input"));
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
  helper.SetInputArrayToProcess(this->GetFieldAssociation(best), this->GetString(best));
  return 1;
}

bool vtkSMHalvixScalarsDomain::IsFilteredArray(
  vtkPVDataInformation* data, int association, const char* name)
{
  vtkPVArrayInformation* array = data->GetArrayInformation(name, association);
  return (array && (array->GetDataType() == VTK_STRING || array->GetDataType() == VTK_VARIANT)) ||
    std::string(name) == vtkDataSetAttributes::GhostArrayName();
}
