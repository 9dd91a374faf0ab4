// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixLabelSurfaces
 * @brief Finds the surfaces of all labels of an image in one pass.
 *
 * Each value of the array that SetInputArrayToProcess(0, ...) chooses is one voxel, on points or on
 * cells. Two labels share their interface, and each label's surface is closed. The cell array
 * `BoundaryLabels` has the label behind each triangle, and then the one in front.
 *
 * Output port 1 is a vtkTable with a row for each label, and the columns `Label`, `Voxels`,
 * `Volume` and `Area`. Under MPI, rank 0 has the whole table.
 *
 * The method is surface nets: a point between each eight voxels that differ, a quadrilateral for
 * each two, and a smoothing that keeps each point between its voxels. docs/surfaces.md has the
 * details.
 */

#ifndef vtkHalvixLabelSurfaces_h
#define vtkHalvixLabelSurfaces_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

#include <memory> // For the internals
#include <vector> // For the labels

class vtkPolyData;
class vtkTable;

class VTKHALVIXFILTERS_EXPORT vtkHalvixLabelSurfaces : public vtkHalvixFilter
{
public:
  static vtkHalvixLabelSurfaces* New();
  vtkTypeMacro(vtkHalvixLabelSurfaces, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The labels to keep. Others count as background. With none, the default, all are kept.
   */
  void AddLabel(double label);
  void ClearLabels() { this->SetProperty(this->Labels, {}); }
  int GetNumberOfLabels() const { return static_cast<int>(this->Labels.size()); }
  ///@}

  ///@{
  /**
   * The label that gets no surface of its own. 0 by default.
   */
  void SetBackground(double label) { this->SetProperty(this->Background, label); }
  vtkGetMacro(Background, double);
  ///@}

  ///@{
  /**
   * Of smoothing, 16 by default. 0 gives the voxels' faces.
   */
  void SetIterations(int count) { this->SetProperty(this->Iterations, count); }
  vtkGetMacro(Iterations, int);
  ///@}

  ///@{
  /**
   * Output a multiblock with a closed, outward-facing surface for each label. Off by default.
   */
  void SetSplitByLabel(bool on) { this->SetProperty(this->SplitByLabel, on); }
  vtkGetMacro(SplitByLabel, bool);
  vtkBooleanMacro(SplitByLabel, bool);
  ///@}

  ///@{
  /**
   * Store the cells with 64-bit point numbers, also where 32 bits would do. Off by default.
   */
  void SetWideConnectivity(bool on) { this->SetProperty(this->WideConnectivity, on); }
  vtkGetMacro(WideConnectivity, bool);
  vtkBooleanMacro(WideConnectivity, bool);
  ///@}

  ///@{
  /**
   * The output of port 0, or null if that is composite, and the output of port 1.
   */
  vtkPolyData* GetOutput();
  vtkTable* GetTable();
  ///@}

  vtkHalvixLabelSurfaces(const vtkHalvixLabelSurfaces&) = delete;
  void operator=(const vtkHalvixLabelSurfaces&) = delete;

protected:
  vtkHalvixLabelSurfaces();
  ~vtkHalvixLabelSurfaces() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  std::vector<double> Labels;
  double Background = 0;
  int Iterations = 16;
  bool SplitByLabel = false;
  bool WideConnectivity = false;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
