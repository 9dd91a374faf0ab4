// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixDecimate
 * @brief Reduces the number of triangles of a surface, and keeps its topology.
 *
 * Edges are collapsed by their quadric error (Garland and Heckbert, 1997), in rounds of many
 * collapses that share no triangle. Parts, handles, borders, junctions and the edges where labels
 * meet are kept, and no triangle flips. A warning says so if that keeps the filter from its target.
 *
 * Polygons and strips are cut into triangles first. A point takes the values of the nearest of the
 * input points that merged into it, and a triangle those of the cell that it comes from.
 *
 * A rank uses one GPU. The points where blocks or ranks meet stay as they are, so the result
 * depends on the pieces. docs/surfaces.md has the details.
 */

#ifndef vtkHalvixDecimate_h
#define vtkHalvixDecimate_h

#include "vtkHalvixFiltersModule.h" // For the export macro
#include "vtkHalvixSurfaceFilter.h"

#include <memory> // For the internals

class VTKHALVIXFILTERS_EXPORT vtkHalvixDecimate : public vtkHalvixSurfaceFilter
{
public:
  static vtkHalvixDecimate* New();
  vtkTypeMacro(vtkHalvixDecimate, vtkHalvixSurfaceFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The fraction of the triangles to remove, from 0 to 1. 0.9 by default.
   */
  void SetTargetReduction(double fraction) { this->SetProperty(this->TargetReduction, fraction); }
  vtkGetMacro(TargetReduction, double);
  ///@}

  ///@{
  /**
   * Stop before the surface moves further than this. 0, the default, sets no limit.
   */
  void SetMaximumError(double distance) { this->SetProperty(this->MaximumError, distance); }
  vtkGetMacro(MaximumError, double);
  ///@}

  ///@{
  /**
   * Keep the edges at which an integer cell array changes, if that array marks regions. On by
   * default.
   */
  void SetKeepLabels(bool keep) { this->SetProperty(this->KeepLabels, keep); }
  vtkGetMacro(KeepLabels, bool);
  vtkBooleanMacro(KeepLabels, bool);
  ///@}

  vtkHalvixDecimate(const vtkHalvixDecimate&) = delete;
  void operator=(const vtkHalvixDecimate&) = delete;

protected:
  vtkHalvixDecimate();
  ~vtkHalvixDecimate() override;

  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  double TargetReduction = 0.9;
  double MaximumError = 0;
  bool KeepLabels = true;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
