// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixSurfaceParts
 * @brief Numbers, measures and selects the connected parts of a surface.
 *
 * Parts are connected through shared points. They are numbered by falling area, in the point and
 * cell array `PartId`. The output has the cells of the kept parts, and the points of those.
 *
 * Output port 1 is a vtkTable with a row for each kept part, and the columns `PartId`, `Area`,
 * `Volume`, `Closed` and `Center`. A volume is negative for a cavity, and NaN for an open part.
 * Under MPI, rank 0 has the whole table.
 *
 * The parts are found by a lock-free union-find, and measured in fixed point, so that no split of
 * the work changes a sum. docs/surfaces.md has the details.
 */

#ifndef vtkHalvixSurfaceParts_h
#define vtkHalvixSurfaceParts_h

#include "vtkHalvixFiltersModule.h" // For the export macro
#include "vtkHalvixSurfaceFilter.h"

#include <memory> // For the internals

class vtkTable;

class VTKHALVIXFILTERS_EXPORT vtkHalvixSurfaceParts : public vtkHalvixSurfaceFilter
{
public:
  static vtkHalvixSurfaceParts* New();
  vtkTypeMacro(vtkHalvixSurfaceParts, vtkHalvixSurfaceFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * How many parts to keep. 0, the default, keeps all.
   */
  void SetKeepLargest(int count) { this->SetProperty(this->KeepLargest, count); }
  vtkGetMacro(KeepLargest, int);
  ///@}

  ///@{
  /**
   * Smaller parts are dropped. 0 by default.
   */
  void SetMinimumArea(double area) { this->SetProperty(this->MinimumArea, area); }
  vtkGetMacro(MinimumArea, double);
  ///@}

  /**
   * The output of port 1.
   */
  vtkTable* GetTable();

  vtkHalvixSurfaceParts(const vtkHalvixSurfaceParts&) = delete;
  void operator=(const vtkHalvixSurfaceParts&) = delete;

protected:
  vtkHalvixSurfaceParts();
  ~vtkHalvixSurfaceParts() override;

  void Execute(vtkHalvixUpdate& update) override;

private:
  int KeepLargest = 0;
  double MinimumArea = 0;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
