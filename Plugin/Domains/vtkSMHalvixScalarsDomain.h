// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkSMHalvixScalarsDomain
 * @brief Lists the numeric arrays, and prefers by default the one that Contour of ParaView 5 would.
 *
 * Halvix also takes cell arrays and vectors. The stock domain would then default to whichever came
 * first, and a script with the filter's name swapped would silently work on another array.
 * ParaView 6 changed Contour's choice. This one stays, so that scripts give what they gave.
 */

#ifndef vtkSMHalvixScalarsDomain_h
#define vtkSMHalvixScalarsDomain_h

#include "vtkHalvixDomainsModule.h" // For the export macro
#include "vtkSMArrayListDomain.h"

#include <string> // For the default

class VTKHALVIXDOMAINS_EXPORT vtkSMHalvixScalarsDomain : public vtkSMArrayListDomain
{
public:
  static vtkSMHalvixScalarsDomain* New();
  vtkTypeMacro(vtkSMHalvixScalarsDomain, vtkSMArrayListDomain);

  /**
   * One component before several, then points before cells, then the active scalars. An optional
   * array, which has a none_string, starts unset.
   */
  int SetDefaultValues(vtkSMProperty* property, bool unchecked) override;
  void Update(vtkSMProperty* changed) override;

  vtkSMHalvixScalarsDomain(const vtkSMHalvixScalarsDomain&) = delete;
  void operator=(const vtkSMHalvixScalarsDomain&) = delete;

protected:
  vtkSMHalvixScalarsDomain() = default;
  ~vtkSMHalvixScalarsDomain() override = default;

  bool IsFilteredArray(vtkPVDataInformation* data, int association, const char* name) override;

private:
  std::string Default;
};

#endif
