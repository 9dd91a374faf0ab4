// SPDX-License-Identifier: BSD-3-Clause
#include "vtkSMHalvixWidthDomain.h"

#include "InputBounds.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSMHalvixWidthDomain);

int vtkSMHalvixWidthDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  const vtkBoundingBox bounds = halvix::plugin::boundsOf(this->GetRequiredProperty("Input"));
  vtkSMPropertyHelper width(property);
  width.SetUseUnchecked(unchecked);
  width.Set(bounds.IsValid() ? this->ScaleFactor * bounds.GetMaxLength() : 0.0);
  return 1;
}
