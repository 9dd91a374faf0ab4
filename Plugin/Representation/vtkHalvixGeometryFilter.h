// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixGeometryFilter
 * @brief ParaView's geometry filter, without its loops over data that is a surface already.
 *
 * ParaView numbers all points and cells, so that a selection can be traced back to the input. One
 * piece of poly data in one process needs no such numbers, and is passed on as it is. Blocks, and
 * the pieces of ranks, are numbered on all cores.
 */

#ifndef vtkHalvixGeometryFilter_h
#define vtkHalvixGeometryFilter_h

#include "vtkPVGeometryFilter.h"

class vtkHalvixGeometryFilter : public vtkPVGeometryFilter
{
public:
  static vtkHalvixGeometryFilter* New();
  vtkTypeMacro(vtkHalvixGeometryFilter, vtkPVGeometryFilter);

  vtkHalvixGeometryFilter(const vtkHalvixGeometryFilter&) = delete;
  void operator=(const vtkHalvixGeometryFilter&) = delete;

protected:
  vtkHalvixGeometryFilter() = default;
  ~vtkHalvixGeometryFilter() override = default;

  int RequestData(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;

private:
  /// Whether ParaView's filter would leave each point and each cell in its place.
  bool KeepsOrder(vtkDataObject* input) const;
};

#endif
