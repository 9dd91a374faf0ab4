// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixEffectiveConductivity
 * @brief Finds the effective conductivity and the tortuosity factor of a sample of voxels.
 *
 * Each value of the image's array that SetInputArrayToProcess(0, ...) chooses is one voxel. The
 * potential is 0 and 1 on the sample's two outer faces across Axis. Output port 0 is the input with
 * the arrays `Potential` and `Flux`. Port 1 is a vtkTable with a row for each axis, and the columns
 * `Axis`, `EffectiveConductivity`, `VolumeFraction`, `Tortuosity` and `FluxImbalance`. Under MPI,
 * rank 0 has the whole table. docs/fields.md has the details.
 */

#ifndef vtkHalvixEffectiveConductivity_h
#define vtkHalvixEffectiveConductivity_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <memory> // For the internals
#include <vector> // For the labels

class vtkImageData;
class vtkTable;

class VTKHALVIXFILTERS_EXPORT vtkHalvixEffectiveConductivity : public vtkHalvixFilter
{
public:
  static vtkHalvixEffectiveConductivity* New();
  vtkTypeMacro(vtkHalvixEffectiveConductivity, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Axes
  {
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ALL_AXES
  };

  enum SideConditions
  {
    INSULATED,
    PERIODIC
  };

  ///@{
  /**
   * A conductivity for each label. Other labels insulate. With none, the default, the array is the
   * conductivity.
   */
  void AddLabel(double label);
  void ClearLabels() { this->SetProperty(this->Labels, {}); }
  int GetNumberOfLabels() const { return static_cast<int>(this->Labels.size()); }
  void AddConductivity(double conductivity);
  void ClearConductivities() { this->SetProperty(this->Conductivities, {}); }
  int GetNumberOfConductivities() const { return static_cast<int>(this->Conductivities.size()); }
  ///@}

  ///@{
  /**
   * The direction of the flow, X_AXIS by default.
   */
  void SetAxis(int axis) { this->SetProperty(this->Axis, axis); }
  vtkGetMacro(Axis, int);
  void SetAxisToX() { this->SetAxis(X_AXIS); }
  void SetAxisToY() { this->SetAxis(Y_AXIS); }
  void SetAxisToZ() { this->SetAxis(Z_AXIS); }
  void SetAxisToAll() { this->SetAxis(ALL_AXES); }
  ///@}

  ///@{
  /**
   * What lies beyond the other faces. INSULATED by default.
   */
  void SetSides(int sides) { this->SetProperty(this->Sides, sides); }
  vtkGetMacro(Sides, int);
  void SetSidesToInsulated() { this->SetSides(INSULATED); }
  void SetSidesToPeriodic() { this->SetSides(PERIODIC); }
  ///@}

  ///@{
  /**
   * The relative imbalance of the flux through the planes to stop at. 1e-5 by default.
   */
  void SetTolerance(double tolerance) { this->SetProperty(this->Tolerance, tolerance); }
  vtkGetMacro(Tolerance, double);
  ///@}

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
   * The output of port 0, or null if that is composite, and the output of port 1.
   */
  vtkImageData* GetOutput();
  vtkTable* GetTable();
  ///@}

  vtkHalvixEffectiveConductivity(const vtkHalvixEffectiveConductivity&) = delete;
  void operator=(const vtkHalvixEffectiveConductivity&) = delete;

protected:
  vtkHalvixEffectiveConductivity();
  ~vtkHalvixEffectiveConductivity() override;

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
  std::vector<double> Labels;
  std::vector<double> Conductivities;
  int Axis = X_AXIS;
  int Sides = INSULATED;
  double Tolerance = 1e-5;
  bool UseMissingValue = false;
  double MissingValue = -9999;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
