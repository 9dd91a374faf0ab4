// SPDX-License-Identifier: BSD-3-Clause
#include "vtkSMHalvixBoxDomain.h"

#include "InputBounds.h"
#include "vtkSMHalvixFilterProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMProperty.h>

vtkStandardNewMacro(vtkSMHalvixBoxDomain);

int vtkSMHalvixBoxDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  const vtkBoundingBox bounds = halvix::plugin::boundsOf(this->GetRequiredProperty("Input"));
  std::array<double, 6> faces{ 0, 1, 0, 1, 0, 1 };
  if (bounds.IsValid())
  {
    bounds.GetBounds(faces.data());
  }
  vtkSMPropertyHelper box(property);
  box.SetUseUnchecked(unchecked);
  box.Set(faces.data(), 6);
  if (auto* const filter = vtkSMHalvixFilterProxy::SafeDownCast(property->GetParent()))
  {
    filter->AcceptUnusedValue("Box");
  }
  return 1;
}
