// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkSMHalvixBoxDomain
 * @brief The input's bounds, also if a script has not updated the input yet.
 */

#ifndef vtkSMHalvixBoxDomain_h
#define vtkSMHalvixBoxDomain_h

#include "vtkHalvixDomainsModule.h" // For the export macro
#include "vtkSMBoundsDomain.h"

class VTKHALVIXDOMAINS_EXPORT vtkSMHalvixBoxDomain : public vtkSMBoundsDomain
{
public:
  static vtkSMHalvixBoxDomain* New();
  vtkTypeMacro(vtkSMHalvixBoxDomain, vtkSMBoundsDomain);

  int SetDefaultValues(vtkSMProperty* property, bool unchecked) override;

  vtkSMHalvixBoxDomain(const vtkSMHalvixBoxDomain&) = delete;
  void operator=(const vtkSMHalvixBoxDomain&) = delete;

protected:
  vtkSMHalvixBoxDomain() = default;
  ~vtkSMHalvixBoxDomain() override = default;
};

#endif
