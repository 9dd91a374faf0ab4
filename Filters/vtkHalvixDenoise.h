// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixDenoise
 * @brief Removes the noise from a scan, and keeps its edges and thin parts.
 *
 * It estimates the noise, fits small patches of surface, and moves each point towards those that
 * explain it. Points that lie on no surface, such as foliage, stay. The field array `Noise` gives
 * the standard deviation that was used. docs/scans.md describes the method.
 *
 * SetInputArrayToProcess(PINNED_ARRAY, ...) chooses a point array. Where it is not zero a point
 * stays, and still guides its neighbours. It is unset by default.
 */

#ifndef vtkHalvixDenoise_h
#define vtkHalvixDenoise_h

#include "vtkHalvixScanFilter.h"

class VTKHALVIXFILTERS_EXPORT vtkHalvixDenoise : public vtkHalvixScanFilter
{
public:
  static vtkHalvixDenoise* New();
  vtkTypeMacro(vtkHalvixDenoise, vtkHalvixScanFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Arrays
  {
    PINNED_ARRAY
  };

  ///@{
  /**
   * The standard deviation of the noise, in the unit of the coordinates. 0, the default, estimates
   * it.
   */
  void SetNoise(double length) { this->SetProperty(this->Noise, length); }
  vtkGetMacro(Noise, double);
  ///@}

  ///@{
  /**
   * No point ends further than this from where it began. 0, the default, sets no limit.
   */
  void SetMaximumDisplacement(double length)
  {
    this->SetProperty(this->MaximumDisplacement, length);
  }
  vtkGetMacro(MaximumDisplacement, double);
  ///@}

  ///@{
  /**
   * Give the point array `Displacement`. Off by default.
   */
  void SetGenerateDisplacement(bool generate)
  {
    this->SetProperty(this->GenerateDisplacement, generate);
  }
  vtkGetMacro(GenerateDisplacement, bool);
  vtkBooleanMacro(GenerateDisplacement, bool);
  ///@}

  vtkHalvixDenoise(const vtkHalvixDenoise&) = delete;
  void operator=(const vtkHalvixDenoise&) = delete;

protected:
  vtkHalvixDenoise() = default;
  ~vtkHalvixDenoise() override = default;

  void Execute(vtkHalvixUpdate& update) override;

private:
  double Noise = 0;
  double MaximumDisplacement = 0;
  bool GenerateDisplacement = false;
};

#endif
