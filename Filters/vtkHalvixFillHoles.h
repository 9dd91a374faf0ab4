// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixFillHoles
 * @brief Fills the holes of a map, a photograph or a volume, and changes no known value.
 *
 * SetInputArrayToProcess(FIELD_ARRAY, ...) chooses a point or cell array of an image, a rectilinear
 * grid or a curvilinear grid. Its holes are NaN, infinity, MissingValue, hidden samples, those that
 * vtkValidPointMask marks, and those where the optional MASK_ARRAY is not 0. The array keeps its
 * type. The output also has the array `Filled`, and the field data `Holes` and `FilledSamples`.
 * docs/fields.md has the details.
 */

#ifndef vtkHalvixFillHoles_h
#define vtkHalvixFillHoles_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <array>  // For the periodic axes
#include <memory> // For the internals

class vtkDataSet;

class VTKHALVIXFILTERS_EXPORT vtkHalvixFillHoles : public vtkHalvixFilter
{
public:
  static vtkHalvixFillHoles* New();
  vtkTypeMacro(vtkHalvixFillHoles, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Arrays
  {
    FIELD_ARRAY,
    MASK_ARRAY
  };

  enum Methods
  {
    HARMONIC,
    BIHARMONIC
  };

  ///@{
  /**
   * Whether MissingValue stands for "no data". Off by default.
   */
  void SetUseMissingValue(bool on) { this->SetProperty(this->UseMissingValue, on); }
  vtkGetMacro(UseMissingValue, bool);
  vtkBooleanMacro(UseMissingValue, bool);
  ///@}

  ///@{
  /**
   * -9999 by default.
   */
  void SetMissingValue(double value) { this->SetProperty(this->MissingValue, value); }
  vtkGetMacro(MissingValue, double);
  ///@}

  ///@{
  /**
   * HARMONIC, the default, stays within the values round a hole. BIHARMONIC continues slopes.
   */
  void SetMethod(int method) { this->SetProperty(this->Method, method); }
  vtkGetMacro(Method, int);
  void SetMethodToHarmonic() { this->SetMethod(HARMONIC); }
  void SetMethodToBiharmonic() { this->SetMethod(BIHARMONIC); }
  ///@}

  ///@{
  /**
   * Fill each plane across Z alone, as for ocean depths. Off by default.
   */
  void SetLayers(bool on) { this->SetProperty(this->Layers, on); }
  vtkGetMacro(Layers, bool);
  vtkBooleanMacro(Layers, bool);
  ///@}

  ///@{
  /**
   * The axes on which the last sample neighbours the first. None by default.
   */
  void SetPeriodic(int x, int y, int z) { this->SetProperty(this->Periodic, { x, y, z }); }
  void SetPeriodic(const int axes[3]) { this->SetPeriodic(axes[0], axes[1], axes[2]); }
  int* GetPeriodic() VTK_SIZEHINT(3) { return this->Periodic.data(); }
  ///@}

  ///@{
  /**
   * The periodic axes whose last plane repeats the first. None by default.
   */
  void SetRepeatedLastPlane(int x, int y, int z)
  {
    this->SetProperty(this->RepeatedLastPlane, { x, y, z });
  }
  void SetRepeatedLastPlane(const int axes[3])
  {
    this->SetRepeatedLastPlane(axes[0], axes[1], axes[2]);
  }
  int* GetRepeatedLastPlane() VTK_SIZEHINT(3) { return this->RepeatedLastPlane.data(); }
  ///@}

  ///@{
  /**
   * Leave the holes that touch the border. Off by default.
   */
  void SetKeepOpenGaps(bool on) { this->SetProperty(this->KeepOpenGaps, on); }
  vtkGetMacro(KeepOpenGaps, bool);
  vtkBooleanMacro(KeepOpenGaps, bool);
  ///@}

  ///@{
  /**
   * Leave the holes that have more samples. 0, the default, sets no limit.
   */
  void SetMaximumHoleSize(int samples) { this->SetProperty(this->MaximumHoleSize, samples); }
  vtkGetMacro(MaximumHoleSize, int);
  ///@}

  ///@{
  /**
   * The error is below 100 times this share of the range round the holes. 1e-6 by default.
   */
  void SetTolerance(double tolerance) { this->SetProperty(this->Tolerance, tolerance); }
  vtkGetMacro(Tolerance, double);
  ///@}

  /**
   * Null for composite input: use GetOutputDataObject.
   */
  vtkDataSet* GetOutput();

  vtkHalvixFillHoles(const vtkHalvixFillHoles&) = delete;
  void operator=(const vtkHalvixFillHoles&) = delete;

protected:
  vtkHalvixFillHoles();
  ~vtkHalvixFillHoles() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

  // The host reads the input, and uploads only a bit for each sample.
  bool TakesHandover() const override { return false; }

private:
  bool UseMissingValue = false;
  double MissingValue = -9999;
  int Method = HARMONIC;
  bool Layers = false;
  std::array<int, 3> Periodic{};
  std::array<int, 3> RepeatedLastPlane{};
  bool KeepOpenGaps = false;
  int MaximumHoleSize = 0;
  double Tolerance = 1e-6;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
