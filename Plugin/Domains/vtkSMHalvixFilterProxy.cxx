// SPDX-License-Identifier: BSD-3-Clause
#include "vtkSMHalvixFilterProxy.h"

#include <vtkClientServerStream.h>
#include <vtkObjectFactory.h>
#include <vtkPVSession.h>

#include <utility>

vtkStandardNewMacro(vtkSMHalvixFilterProxy);

void vtkSMHalvixFilterProxy::AcceptUnusedValue(const char* property)
{
  this->Accepted.emplace_back(property);
}

void vtkSMHalvixFilterProxy::UpdateVTKObjects()
{
  // ParaView calls this again from within, before all values are sent.
  const std::vector<std::string> accepted = std::exchange(this->Accepted, {});
  this->Superclass::UpdateVTKObjects();
  for (const std::string& property : accepted)
  {
    vtkClientServerStream call;
    call << vtkClientServerStream::Invoke << VTKOBJECT(this) << "AcceptUnusedValue"
         << property.c_str() << vtkClientServerStream::End;
    this->ExecuteStream(call);
  }
}

int vtkSMHalvixFilterProxy::LoadXMLState(vtkPVXMLElement* element, vtkSMProxyLocator* locator)
{
  const int loaded = this->Superclass::LoadXMLState(element, locator);
  this->AcceptUnusedValue("");
  return loaded;
}

std::array<double, 2> vtkSMHalvixFilterProxy::GetRangeWithoutNoData(bool hasInfinity)
{
  this->UpdateVTKObjects();
  vtkClientServerStream call;
  call << vtkClientServerStream::Invoke << VTKOBJECT(this) << "GetRangeWithoutNoData"
       << int{ hasInfinity } << vtkClientServerStream::End;
  this->ExecuteStream(call);
  std::array range{ 1.0, 0.0 };
  this->GetLastResult(vtkPVSession::DATA_SERVER_ROOT).GetArgument(0, 0, range.data(), 2);
  return range;
}
