// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixSurfaceFilter
 * @brief What the filters on surfaces share: they take polygonal data, and give it back.
 *
 * The blocks of a composite dataset, and the pieces of all ranks, are one surface. They meet in
 * ghost cells, in global ids, or in border points that coincide. Arrays are carried over, and
 * normals are renewed where the points change.
 */

#ifndef vtkHalvixSurfaceFilter_h
#define vtkHalvixSurfaceFilter_h

#include "vtkHalvixFilter.h"
#include "vtkHalvixFiltersModule.h" // For the export macro

class vtkPolyData;

class VTKHALVIXFILTERS_EXPORT vtkHalvixSurfaceFilter : public vtkHalvixFilter
{
public:
  vtkTypeMacro(vtkHalvixSurfaceFilter, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * Also join the border edges that coincide within one piece, as where a reader or sharp normals
   * have given each face points of its own. On by default.
   */
  void SetStitchBorders(bool stitch) { this->SetProperty(this->StitchBorders, stitch); }
  vtkGetMacro(StitchBorders, bool);
  vtkBooleanMacro(StitchBorders, bool);
  ///@}

  /**
   * Null if the output is composite.
   */
  vtkPolyData* GetOutput();

  vtkHalvixSurfaceFilter(const vtkHalvixSurfaceFilter&) = delete;
  void operator=(const vtkHalvixSurfaceFilter&) = delete;

protected:
  vtkHalvixSurfaceFilter() = default;
  ~vtkHalvixSurfaceFilter() override = default;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;

private:
  bool StitchBorders = true;
};

#endif
