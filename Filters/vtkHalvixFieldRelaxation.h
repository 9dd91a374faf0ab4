// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixFieldRelaxation
 * @brief Relaxes a field on an image towards the solution of a five- or seven-point system.
 *
 * It fills holes, finds steady temperatures and potentials, and runs Jacobi sweeps on a stencil of
 * the caller's. The output is the input with the field replaced, and the field data `Iterations`,
 * `Residual`, `Converged` and `ResidualHistory`. docs/fields.md gives the rules.
 *
 * Arrays are chosen with SetInputArrayToProcess, at the indices of Arrays. The field is the active
 * scalars by default. The others are unset, and share its association.
 *
 * Jacobi does several sweeps in each pass over memory, and gives the same bits for every split.
 * Multigrid is conjugate gradients with an aggregation multigrid cycle (Notay, 2010), in double.
 *
 * The whole extent is always solved, under MPI by all ranks together. The leaves of a composite
 * dataset are separate problems.
 */

#ifndef vtkHalvixFieldRelaxation_h
#define vtkHalvixFieldRelaxation_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <array>  // For the periodic axes
#include <memory> // For the internals

class vtkImageData;

class VTKHALVIXFILTERS_EXPORT vtkHalvixFieldRelaxation : public vtkHalvixFilter
{
public:
  static vtkHalvixFieldRelaxation* New();
  vtkTypeMacro(vtkHalvixFieldRelaxation, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Arrays
  {
    FIELD_ARRAY,
    SOURCE_ARRAY,
    CONDUCTIVITY_ARRAY,
    COEFFICIENTS_ARRAY,
    MASK_ARRAY,
    DOMAIN_ARRAY
  };

  enum Equations
  {
    DIFFUSION,
    STENCIL
  };

  enum FixedSamples
  {
    FIXED_AUTOMATIC,
    FIXED_KNOWN,
    FIXED_BORDER,
    FIXED_MASK,
    FIXED_NONE
  };

  enum Methods
  {
    METHOD_AUTOMATIC,
    JACOBI,
    MULTIGRID
  };

  enum Decompositions
  {
    DECOMPOSITION_AUTOMATIC,
    SLABS,
    BLOCKS
  };

  ///@{
  /**
   * DIFFUSION, the default, balances the flow to each sample's neighbours against the source.
   * STENCIL takes each sample's coefficients from an array.
   */
  void SetEquation(int equation) { this->SetProperty(this->Equation, equation); }
  vtkGetMacro(Equation, int);
  void SetEquationToDiffusion() { this->SetEquation(DIFFUSION); }
  void SetEquationToStencil() { this->SetEquation(STENCIL); }
  ///@}

  ///@{
  /**
   * The samples that keep their value. Automatic, the default, takes the mask if there is one; else
   * none for STENCIL; else the known ones if a value is missing; else the border.
   */
  void SetFixed(int fixed) { this->SetProperty(this->Fixed, fixed); }
  vtkGetMacro(Fixed, int);
  void SetFixedToAutomatic() { this->SetFixed(FIXED_AUTOMATIC); }
  void SetFixedToKnown() { this->SetFixed(FIXED_KNOWN); }
  void SetFixedToBorder() { this->SetFixed(FIXED_BORDER); }
  void SetFixedToMask() { this->SetFixed(FIXED_MASK); }
  void SetFixedToNone() { this->SetFixed(FIXED_NONE); }
  ///@}

  ///@{
  /**
   * Treat MissingValue, -9999 by default, as "no data". NaN always is. Off by default.
   */
  void SetUseMissingValue(bool use) { this->SetProperty(this->UseMissingValue, use); }
  vtkGetMacro(UseMissingValue, bool);
  vtkBooleanMacro(UseMissingValue, bool);
  void SetMissingValue(double value) { this->SetProperty(this->MissingValue, value); }
  vtkGetMacro(MissingValue, double);
  ///@}

  ///@{
  /**
   * Leave missing regions that touch the border as they are. Off by default.
   */
  void SetKeepOpenGaps(bool keep) { this->SetProperty(this->KeepOpenGaps, keep); }
  vtkGetMacro(KeepOpenGaps, bool);
  vtkBooleanMacro(KeepOpenGaps, bool);
  ///@}

  ///@{
  /**
   * Give the array `Filled`: 1 where a missing value was replaced. Off by default.
   */
  void SetGenerateFilledMask(bool generate)
  {
    this->SetProperty(this->GenerateFilledMask, generate);
  }
  vtkGetMacro(GenerateFilledMask, bool);
  vtkBooleanMacro(GenerateFilledMask, bool);
  ///@}

  ///@{
  /**
   * Non-zero for axes on which the last sample neighbours the first. None by default.
   */
  void SetPeriodic(int x, int y, int z) { this->SetProperty(this->Periodic, { x, y, z }); }
  void SetPeriodic(const int axes[3]) { this->SetPeriodic(axes[0], axes[1], axes[2]); }
  int* GetPeriodic() VTK_SIZEHINT(3) { return this->Periodic.data(); }
  ///@}

  ///@{
  /**
   * Non-zero for periodic axes whose last plane repeats the first, as in a map that holds both 0
   * and 360 degrees. That plane is left out, and gets the first one's result. None by default.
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
   * Samples that are hidden, or that vtkValidPointMask marks, count as missing, and are shown once
   * they are filled. Off by default: hidden ones are outside, and marked ones count as data.
   */
  void SetFillHiddenSamples(bool fill) { this->SetProperty(this->FillHiddenSamples, fill); }
  vtkGetMacro(FillHiddenSamples, bool);
  vtkBooleanMacro(FillHiddenSamples, bool);
  ///@}

  ///@{
  /**
   * Automatic, the default, is MULTIGRID for DIFFUSION, and JACOBI for STENCIL, which has no other.
   */
  void SetMethod(int method) { this->SetProperty(this->Method, method); }
  vtkGetMacro(Method, int);
  void SetMethodToAutomatic() { this->SetMethod(METHOD_AUTOMATIC); }
  void SetMethodToJacobi() { this->SetMethod(JACOBI); }
  void SetMethodToMultigrid() { this->SetMethod(MULTIGRID); }
  ///@}

  ///@{
  /**
   * The part of its change that a Jacobi sweep applies. 1 by default.
   */
  void SetWeight(double weight) { this->SetProperty(this->Weight, weight); }
  vtkGetMacro(Weight, double);
  ///@}

  ///@{
  /**
   * The most sweeps or multigrid iterations. 1000 by default.
   */
  void SetMaximumIterations(int count) { this->SetProperty(this->MaximumIterations, count); }
  vtkGetMacro(MaximumIterations, int);
  ///@}

  ///@{
  /**
   * The residual to stop at, relative to the first. 0 runs exactly MaximumIterations. 1e-6 by
   * default.
   */
  void SetTolerance(double tolerance) { this->SetProperty(this->Tolerance, tolerance); }
  vtkGetMacro(Tolerance, double);
  ///@}

  ///@{
  /**
   * How partitions cut the image. Automatic, the default, takes slabs unless they would be thin.
   */
  void SetDecomposition(int kind) { this->SetProperty(this->Decomposition, kind); }
  vtkGetMacro(Decomposition, int);
  void SetDecompositionToAutomatic() { this->SetDecomposition(DECOMPOSITION_AUTOMATIC); }
  void SetDecompositionToSlabs() { this->SetDecomposition(SLABS); }
  void SetDecompositionToBlocks() { this->SetDecomposition(BLOCKS); }
  ///@}

  /**
   * Null for composite input: use GetOutputDataObject.
   */
  vtkImageData* GetOutput();

  vtkHalvixFieldRelaxation(const vtkHalvixFieldRelaxation&) = delete;
  void operator=(const vtkHalvixFieldRelaxation&) = delete;

protected:
  vtkHalvixFieldRelaxation();
  ~vtkHalvixFieldRelaxation() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

  // The host rearranges the input into tiles.
  bool TakesHandover() const override { return false; }

private:
  int Equation = DIFFUSION;
  int Fixed = FIXED_AUTOMATIC;
  bool UseMissingValue = false;
  double MissingValue = -9999;
  bool KeepOpenGaps = false;
  bool GenerateFilledMask = false;
  bool FillHiddenSamples = false;
  std::array<int, 3> Periodic{};
  std::array<int, 3> RepeatedLastPlane{};
  int Method = METHOD_AUTOMATIC;
  double Weight = 1;
  int MaximumIterations = 1000;
  double Tolerance = 1e-6;
  int Decomposition = DECOMPOSITION_AUTOMATIC;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
