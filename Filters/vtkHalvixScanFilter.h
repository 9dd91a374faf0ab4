// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixScanFilter
 * @brief What the filters share that clean a scanned point set.
 *
 * The blocks of a composite dataset, and the pieces of all ranks, are one cloud. Ghost and hidden
 * points take no part in neighbourhoods or statistics, and a ghost gets its owner's result.
 *
 * Filters that read the same points, with the same execution properties, share one search tree.
 */

#ifndef vtkHalvixScanFilter_h
#define vtkHalvixScanFilter_h

#include "vtkHalvixFilter.h"

class vtkPointSet;

#ifndef __VTK_WRAP__
namespace halvix
{
class ScanCleaner;
}
#endif

class VTKHALVIXFILTERS_EXPORT vtkHalvixScanFilter : public vtkHalvixFilter
{
public:
  vtkTypeMacro(vtkHalvixScanFilter, vtkHalvixFilter);

  /**
   * Null for composite input: use GetOutputDataObject.
   */
  vtkPointSet* GetOutput();

  vtkHalvixScanFilter(const vtkHalvixScanFilter&) = delete;
  void operator=(const vtkHalvixScanFilter&) = delete;

protected:
  vtkHalvixScanFilter();
  ~vtkHalvixScanFilter() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;

#ifndef __VTK_WRAP__
  /**
   * Call this before reading the update's input. It readies the update's execution settings.
   */
  std::shared_ptr<halvix::ScanCleaner> AcquireCleaner(vtkHalvixUpdate& update);
#endif

private:
  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
