// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixParticleAnalysis
 * @brief What the filters share that measure particles in their places.
 *
 * The first output is the input with new point arrays. The second is a table, which is whole on
 * rank 0. A ghost of the input is no particle, and gets NaN, a count of 0 or the id -1.
 */

#ifndef vtkHalvixParticleAnalysis_h
#define vtkHalvixParticleAnalysis_h

#include "vtkHalvixParticleFilter.h"

class vtkDataSet;
class vtkTable;

class VTKHALVIXFILTERS_EXPORT vtkHalvixParticleAnalysis : public vtkHalvixParticleFilter
{
public:
  vtkTypeMacro(vtkHalvixParticleAnalysis, vtkHalvixParticleFilter);

  vtkDataSet* GetOutput();
  vtkTable* GetTable();

  vtkHalvixParticleAnalysis(const vtkHalvixParticleAnalysis&) = delete;
  void operator=(const vtkHalvixParticleAnalysis&) = delete;

protected:
  vtkHalvixParticleAnalysis();
  ~vtkHalvixParticleAnalysis() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
};

#endif
