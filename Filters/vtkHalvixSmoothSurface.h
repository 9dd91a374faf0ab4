// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixSmoothSurface
 * @brief Smooths a surface without shrinking it.
 *
 * This is Taubin's windowed-sinc filter along the mesh's edges, as vtkWindowedSincPolyDataFilter of
 * VTK 9.7 has it with normalised coordinates: a polynomial in the mesh's Laplacian that keeps long
 * waves and removes short ones. Only the points and the normals change.
 *
 * Where more than two faces meet in an edge, points move along such edges only. The points of
 * vertex cells stay. docs/surfaces.md has the details.
 */

#ifndef vtkHalvixSmoothSurface_h
#define vtkHalvixSmoothSurface_h

#include "vtkHalvixFiltersModule.h" // For the export macro
#include "vtkHalvixSurfaceFilter.h"

#include <memory> // For the internals

class VTKHALVIXFILTERS_EXPORT vtkHalvixSmoothSurface : public vtkHalvixSurfaceFilter
{
public:
  static vtkHalvixSmoothSurface* New();
  vtkTypeMacro(vtkHalvixSmoothSurface, vtkHalvixSurfaceFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The degree of the polynomial, from 0 to 10000. A low PassBand needs more. 20 by default.
   */
  void SetIterations(int count) { this->SetProperty(this->Iterations, count); }
  vtkGetMacro(Iterations, int);
  ///@}

  ///@{
  /**
   * The frequency up to which shapes are kept, from 0 to 2. Less smooths more. 0.1 by default.
   */
  void SetPassBand(double frequency) { this->SetProperty(this->PassBand, frequency); }
  vtkGetMacro(PassBand, double);
  ///@}

  ///@{
  /**
   * Move the points of borders and lines along those, except where they turn by more than 15
   * degrees. Off by default.
   */
  void SetSmoothBorders(bool smooth) { this->SetProperty(this->SmoothBorders, smooth); }
  vtkGetMacro(SmoothBorders, bool);
  vtkBooleanMacro(SmoothBorders, bool);
  ///@}

  vtkHalvixSmoothSurface(const vtkHalvixSmoothSurface&) = delete;
  void operator=(const vtkHalvixSmoothSurface&) = delete;

protected:
  vtkHalvixSmoothSurface();
  ~vtkHalvixSmoothSurface() override;

  void Execute(vtkHalvixUpdate& update) override;

private:
  int Iterations = 20;
  double PassBand = 0.1;
  bool SmoothBorders = false;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
