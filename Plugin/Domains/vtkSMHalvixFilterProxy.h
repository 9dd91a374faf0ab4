// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkSMHalvixFilterProxy
 * @brief Tells a Halvix filter which of its values the user did not give.
 *
 * A filter warns of a value that was given without its switch. Values that ParaView filled in, or
 * that a state file holds, reach it by the same calls.
 */

#ifndef vtkSMHalvixFilterProxy_h
#define vtkSMHalvixFilterProxy_h

#include "vtkHalvixDomainsModule.h" // For the export macro
#include "vtkSMSourceProxy.h"

#include <array>  // For a range
#include <string> // For the names
#include <vector> // For the names

class VTKHALVIXDOMAINS_EXPORT vtkSMHalvixFilterProxy : public vtkSMSourceProxy
{
public:
  static vtkSMHalvixFilterProxy* New();
  vtkTypeMacro(vtkSMHalvixFilterProxy, vtkSMSourceProxy);

  /**
   * Spares the property's present value the warning, or with an empty name all of them.
   */
  void AcceptUnusedValue(const char* property);

  /**
   * Sends the properties to a contour, and asks for its GetRangeWithoutNoData.
   */
  std::array<double, 2> GetRangeWithoutNoData(bool hasInfinity);

  void UpdateVTKObjects() override;
  int LoadXMLState(vtkPVXMLElement* element, vtkSMProxyLocator* locator) override;

  vtkSMHalvixFilterProxy(const vtkSMHalvixFilterProxy&) = delete;
  void operator=(const vtkSMHalvixFilterProxy&) = delete;

protected:
  vtkSMHalvixFilterProxy() = default;
  ~vtkSMHalvixFilterProxy() override = default;

  /**
   * Clip and the like hide an input that is opaque and drawn as "Surface", which the GUI tells by
   * that very name. This makes a new consumer do the same for "Halvix Surface".
   */
  void AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) override;

private:
  bool IsDrawnOpaque();

  std::vector<std::string> Accepted;
};

#endif
