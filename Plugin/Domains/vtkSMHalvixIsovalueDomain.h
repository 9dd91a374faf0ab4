// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkSMHalvixIsovalueDomain
 * @brief An array's range, with a default in the middle of the values that stand for data.
 */

#ifndef vtkSMHalvixIsovalueDomain_h
#define vtkSMHalvixIsovalueDomain_h

#include "vtkHalvixDomainsModule.h" // For the export macro
#include "vtkSMArrayRangeDomain.h"

class VTKHALVIXDOMAINS_EXPORT vtkSMHalvixIsovalueDomain : public vtkSMArrayRangeDomain
{
public:
  static vtkSMHalvixIsovalueDomain* New();
  vtkTypeMacro(vtkSMHalvixIsovalueDomain, vtkSMArrayRangeDomain);

  int SetDefaultValues(vtkSMProperty* property, bool unchecked) override;

  vtkSMHalvixIsovalueDomain(const vtkSMHalvixIsovalueDomain&) = delete;
  void operator=(const vtkSMHalvixIsovalueDomain&) = delete;

protected:
  vtkSMHalvixIsovalueDomain() = default;
  ~vtkSMHalvixIsovalueDomain() override = default;
};

#endif
