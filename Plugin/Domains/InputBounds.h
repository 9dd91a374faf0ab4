// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkBoundingBox.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>

namespace halvix::plugin
{

/// Of the output port that is connected. A script need not have updated its input yet, so this
/// does.
inline vtkBoundingBox boundsOf(vtkSMProperty* inputProperty)
{
  vtkSMPropertyHelper input(inputProperty);
  auto* const source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  if (!source)
  {
    return {};
  }
  const auto boundsNow = [&]
  { return vtkBoundingBox(source->GetDataInformation(input.GetOutputPort())->GetBounds()); };
  if (!boundsNow().IsValid())
  {
    source->UpdatePipeline();
  }
  return boundsNow();
}

} // namespace halvix::plugin
