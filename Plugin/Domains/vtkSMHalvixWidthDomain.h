// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkSMHalvixWidthDomain
 * @brief A fraction of the input's longest side, or 0 if the input is empty.
 *
 * ParaView's own domain gives a negative default for an input that is empty or not yet updated.
 */

#ifndef vtkSMHalvixWidthDomain_h
#define vtkSMHalvixWidthDomain_h

#include "vtkHalvixDomainsModule.h" // For the export macro
#include "vtkSMBoundsDomain.h"

class VTKHALVIXDOMAINS_EXPORT vtkSMHalvixWidthDomain : public vtkSMBoundsDomain
{
public:
  static vtkSMHalvixWidthDomain* New();
  vtkTypeMacro(vtkSMHalvixWidthDomain, vtkSMBoundsDomain);

  int SetDefaultValues(vtkSMProperty* property, bool unchecked) override;

  vtkSMHalvixWidthDomain(const vtkSMHalvixWidthDomain&) = delete;
  void operator=(const vtkSMHalvixWidthDomain&) = delete;

protected:
  vtkSMHalvixWidthDomain() = default;
  ~vtkSMHalvixWidthDomain() override = default;
};

#endif
