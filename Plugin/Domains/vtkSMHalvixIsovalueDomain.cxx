// SPDX-License-Identifier: BSD-3-Clause
#include "vtkSMHalvixIsovalueDomain.h"

#include "vtkSMHalvixFilterProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>

#include <cmath>

vtkStandardNewMacro(vtkSMHalvixIsovalueDomain);

int vtkSMHalvixIsovalueDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  const int isSet = this->Superclass::SetDefaultValues(property, unchecked);
  auto* const filter = vtkSMHalvixFilterProxy::SafeDownCast(property->GetParent());
  vtkSMPropertyHelper isovalues(property);
  isovalues.SetUseUnchecked(unchecked);
  if (isSet && filter && isovalues.GetNumberOfElements() == 1)
  {
    const auto [low, high] = filter->GetRangeWithoutNoData(!std::isfinite(isovalues.GetAsDouble()));
    if (low <= high)
    {
      isovalues.Set(low / 2 + high / 2);
    }
  }
  return isSet;
}
