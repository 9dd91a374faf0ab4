// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkNormalize
 * @brief Adds the point array "Normalized", which is another one mapped from its range to 0..Upper.
 *
 * The range is that of the finite values of all blocks and ranks. SetInputArrayToProcess chooses
 * the array, which is the active scalars by default. Blocks that lack it are passed on as they are.
 */

#ifndef vtkNormalize_h
#define vtkNormalize_h

#include "vtkHalvixFilter.h"
#include "vtkNewFilterModule.h" // For the export macro

namespace example
{
class Normalize;
}

class VTKNEWFILTER_EXPORT vtkNormalize : public vtkHalvixFilter
{
public:
  static vtkNormalize* New();
  vtkTypeMacro(vtkNormalize, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * What the greatest value becomes, 1 by default. Unlike vtkSetMacro, SetProperty lets the input
   * stay on the GPU.
   */
  void SetUpper(double upper) { this->SetProperty(this->Upper, upper); }
  vtkGetMacro(Upper, double);
  ///@}

  vtkNormalize(const vtkNormalize&) = delete;
  void operator=(const vtkNormalize&) = delete;

protected:
  vtkNormalize();
  ~vtkNormalize() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  double Upper = 1;

  // It lives as long as the filter, since it holds what is kept on the devices.
  std::unique_ptr<example::Normalize> Algorithm;
};

#endif
