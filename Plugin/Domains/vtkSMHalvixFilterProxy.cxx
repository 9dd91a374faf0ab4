// SPDX-License-Identifier: BSD-3-Clause
#include "vtkSMHalvixFilterProxy.h"

#include <vtkClientServerStream.h>
#include <vtkObjectFactory.h>
#include <vtkPVSession.h>
#include <vtkPVXMLElement.h>
#include <vtkSMPropertyHelper.h>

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

bool vtkSMHalvixFilterProxy::IsDrawnOpaque()
{
  for (unsigned index = 0; index < this->GetNumberOfConsumers(); ++index)
  {
    vtkSMProxy* const display = this->GetConsumerProxy(index);
    if (display && display->IsA("vtkSMPVRepresentationProxy") && display->GetProperty("Opacity") &&
      vtkSMPropertyHelper(display, "Representation").GetAsString() ==
        std::string("Halvix Surface") &&
      vtkSMPropertyHelper(display, "Opacity").GetAsDouble() == 1)
    {
      return true;
    }
  }
  return false;
}

void vtkSMHalvixFilterProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer)
{
  this->Superclass::AddConsumer(property, consumer);
  vtkPVXMLElement* const hints = consumer->GetHints();
  vtkPVXMLElement* const visibility =
    hints ? hints->FindNestedElementByName("Visibility") : nullptr;
  if (visibility && visibility->GetAttributeOrEmpty("replace_input") == std::string("2") &&
    this->IsDrawnOpaque())
  {
    // All proxies of a kind share their hints, so this one gets a copy.
    const vtkNew<vtkPVXMLElement> own;
    hints->CopyTo(own);
    own->FindNestedElementByName("Visibility")->SetAttribute("replace_input", "1");
    (consumer->*&vtkSMHalvixFilterProxy::SetHints)(own);
  }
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
