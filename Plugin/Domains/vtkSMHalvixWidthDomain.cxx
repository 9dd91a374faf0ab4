#include "vtkSMHalvixWidthDomain.h"

#include <vtkBoundingBox.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>

vtkStandardNewMacro(vtkSMHalvixWidthDomain);

int vtkSMHalvixWidthDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  vtkSMPropertyHelper input(this->GetRequiredProperty("Input"));
  vtkBoundingBox bounds;
  if (auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy()))
  {
    const auto boundsNow = [&]
    { return vtkBoundingBox(source->GetDataInformation(input.GetOutputPort())->GetBounds()); };
    // A script need not have updated its input yet.
    if (!boundsNow().IsValid())
    {
      source->UpdatePipeline();
    }
    bounds = boundsNow();
  }
  vtkSMPropertyHelper width(property);
  width.SetUseUnchecked(unchecked);
  width.Set(bounds.IsValid() ? this->ScaleFactor * bounds.GetMaxLength() : 0.0);
  return 1;
}
