#pragma once

#include <vtkBoundingBox.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>

namespace halvix::plugin
{

/// Of the output port that is connected, or null. A script need not have updated its input yet, so
/// this does.
inline vtkPVDataInformation* informationOf(vtkSMProperty* inputProperty)
{
  vtkSMPropertyHelper input(inputProperty);
  auto* const source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  if (!source)
  {
    return nullptr;
  }
  if (!vtkBoundingBox(source->GetDataInformation(input.GetOutputPort())->GetBounds()).IsValid())
  {
    source->UpdatePipeline();
  }
  return source->GetDataInformation(input.GetOutputPort());
}

inline vtkBoundingBox boundsOf(vtkSMProperty* inputProperty)
{
  vtkPVDataInformation* const information = informationOf(inputProperty);
  return information ? vtkBoundingBox(information->GetBounds()) : vtkBoundingBox();
}

} // namespace halvix::plugin
