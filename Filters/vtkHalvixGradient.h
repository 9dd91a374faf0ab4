// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixGradient
 * @brief Computes the gradient, the divergence, the vorticity and the Q-criterion of an array.
 *
 * The output is the input with the new arrays, beside the point or cell array that
 * SetInputArrayToProcess(0, ...) chooses. The values are those of ParaView's Gradient at its
 * defaults: central differences on a grid, and on a mesh the mean of the gradients that a point's
 * cells have there. Samples without data are left out. docs/surfaces.md has the details.
 *
 * A vtkHalvixContour that follows takes the mesh and the result from the GPU.
 */

#ifndef vtkHalvixGradient_h
#define vtkHalvixGradient_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <memory> // For the internals

class vtkDataSet;

class VTKHALVIXFILTERS_EXPORT vtkHalvixGradient : public vtkHalvixFilter
{
public:
  static vtkHalvixGradient* New();
  vtkTypeMacro(vtkHalvixGradient, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * Which arrays to add. Only the gradient is on by default. The others need three components.
   */
  void SetComputeGradient(bool on) { this->SetProperty(this->ComputeGradient, on); }
  vtkGetMacro(ComputeGradient, bool);
  vtkBooleanMacro(ComputeGradient, bool);
  void SetComputeDivergence(bool on) { this->SetProperty(this->ComputeDivergence, on); }
  vtkGetMacro(ComputeDivergence, bool);
  vtkBooleanMacro(ComputeDivergence, bool);
  void SetComputeVorticity(bool on) { this->SetProperty(this->ComputeVorticity, on); }
  vtkGetMacro(ComputeVorticity, bool);
  vtkBooleanMacro(ComputeVorticity, bool);
  void SetComputeQCriterion(bool on) { this->SetProperty(this->ComputeQCriterion, on); }
  vtkGetMacro(ComputeQCriterion, bool);
  vtkBooleanMacro(ComputeQCriterion, bool);
  ///@}

  ///@{
  /**
   * Their names: "Gradient", "Divergence", "Vorticity" and "Q Criterion", as in ParaView. A null or
   * empty name stands for that default.
   */
  void SetResultArrayName(const char* name) { this->SetName(0, name); }
  const char* GetResultArrayName() const { return this->GetName(0); }
  void SetDivergenceArrayName(const char* name) { this->SetName(1, name); }
  const char* GetDivergenceArrayName() const { return this->GetName(1); }
  void SetVorticityArrayName(const char* name) { this->SetName(2, name); }
  const char* GetVorticityArrayName() const { return this->GetName(2); }
  void SetQCriterionArrayName(const char* name) { this->SetName(3, name); }
  const char* GetQCriterionArrayName() const { return this->GetName(3); }
  ///@}

  ///@{
  /**
   * A value that means "no data", as NaN does. Off and -9999 by default.
   */
  void SetUseMissingValue(bool on) { this->SetProperty(this->UseMissingValue, on); }
  vtkGetMacro(UseMissingValue, bool);
  vtkBooleanMacro(UseMissingValue, bool);
  void SetMissingValue(double value) { this->SetProperty(this->MissingValue, value); }
  vtkGetMacro(MissingValue, double);
  ///@}

  /**
   * The output, or null if that is composite.
   */
  vtkDataSet* GetOutput();

  vtkHalvixGradient(const vtkHalvixGradient&) = delete;
  void operator=(const vtkHalvixGradient&) = delete;

protected:
  vtkHalvixGradient();
  ~vtkHalvixGradient() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

private:
  void SetName(int array, const char* name);
  const char* GetName(int array) const;

  bool ComputeGradient = true;
  bool ComputeDivergence = false;
  bool ComputeVorticity = false;
  bool ComputeQCriterion = false;
  bool UseMissingValue = false;
  double MissingValue = -9999;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
