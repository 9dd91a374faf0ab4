// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixOutliers
 * @brief Finds or removes the stray points of a scan.
 *
 * A point is an outlier if its mean distance to its nearest others exceeds the cloud's mean of that
 * by Deviations sample standard deviations. Coincident points each count, and points that are not
 * finite are outliers. The field arrays `OutlierCount` and `OutlierThreshold` give their number and
 * the greatest mean distance that is allowed. docs/scans.md has more.
 */

#ifndef vtkHalvixOutliers_h
#define vtkHalvixOutliers_h

#include "vtkHalvixScanFilter.h"

class VTKHALVIXFILTERS_EXPORT vtkHalvixOutliers : public vtkHalvixScanFilter
{
public:
  static vtkHalvixOutliers* New();
  vtkTypeMacro(vtkHalvixOutliers, vtkHalvixScanFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The number of nearest other points, from 1 to 128. 20 by default.
   */
  void SetNeighbors(int count) { this->SetProperty(this->Neighbors, count); }
  vtkGetMacro(Neighbors, int);
  ///@}

  ///@{
  /**
   * Fewer make more points outliers. 2 by default.
   */
  void SetDeviations(double deviations) { this->SetProperty(this->Deviations, deviations); }
  vtkGetMacro(Deviations, double);
  ///@}

  ///@{
  /**
   * Drop the outliers and their cells, as by default. A structured grid then becomes an
   * unstructured one. Off, the output is the input with the point arrays `Outlier` and
   * `MeanDistance`.
   */
  void SetRemove(bool remove) { this->SetProperty(this->Remove, remove); }
  vtkGetMacro(Remove, bool);
  vtkBooleanMacro(Remove, bool);
  ///@}

  vtkHalvixOutliers(const vtkHalvixOutliers&) = delete;
  void operator=(const vtkHalvixOutliers&) = delete;

protected:
  vtkHalvixOutliers() = default;
  ~vtkHalvixOutliers() override = default;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  int Neighbors = 20;
  double Deviations = 2;
  bool Remove = true;
};

#endif
