// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixPointNormals
 * @brief Gives each point of a scan the normal of the surface that it samples.
 *
 * The point array `Normals` holds the normal of the plane fitted to a point's nearest distinct
 * points. `Curvature` is the least eigenvalue of their covariance over the sum of all three. A
 * point that is hidden or not finite gets a normal of zeros. docs/scans.md has more.
 */

#ifndef vtkHalvixPointNormals_h
#define vtkHalvixPointNormals_h

#include "vtkHalvixScanFilter.h"

#include <array> // For the vectors

class VTKHALVIXFILTERS_EXPORT vtkHalvixPointNormals : public vtkHalvixScanFilter
{
public:
  static vtkHalvixPointNormals* New();
  vtkTypeMacro(vtkHalvixPointNormals, vtkHalvixScanFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Orientations
  {
    CONSISTENT,
    VIEWPOINT,
    DIRECTION
  };

  ///@{
  /**
   * The number of points that a plane is fitted to, the point itself included, from 3 to 128. 20 by
   * default.
   */
  void SetNeighbors(int count) { this->SetProperty(this->Neighbors, count); }
  vtkGetMacro(Neighbors, int);
  ///@}

  ///@{
  /**
   * With CONSISTENT, the default, the normals of a connected surface agree. They point outwards if
   * it is closed, and else upwards.
   */
  void SetOrientation(int orientation) { this->SetProperty(this->Orientation, orientation); }
  vtkGetMacro(Orientation, int);
  void SetOrientationToConsistent() { this->SetOrientation(CONSISTENT); }
  void SetOrientationToViewpoint() { this->SetOrientation(VIEWPOINT); }
  void SetOrientationToDirection() { this->SetOrientation(DIRECTION); }
  ///@}

  ///@{
  /**
   * With VIEWPOINT, normals point towards this position of the scanner. 0, 0, 0 by default.
   */
  void SetViewpoint(double x, double y, double z)
  {
    this->SetProperty(this->Viewpoint, { x, y, z });
  }
  void SetViewpoint(const double xyz[3]) { this->SetViewpoint(xyz[0], xyz[1], xyz[2]); }
  const double* GetViewpoint() const VTK_SIZEHINT(3) { return this->Viewpoint.data(); }
  ///@}

  ///@{
  /**
   * With DIRECTION, normals point along this vector. 0, 0, 1 by default.
   */
  void SetDirection(double x, double y, double z)
  {
    this->SetProperty(this->Direction, { x, y, z });
  }
  void SetDirection(const double xyz[3]) { this->SetDirection(xyz[0], xyz[1], xyz[2]); }
  const double* GetDirection() const VTK_SIZEHINT(3) { return this->Direction.data(); }
  ///@}

  vtkHalvixPointNormals(const vtkHalvixPointNormals&) = delete;
  void operator=(const vtkHalvixPointNormals&) = delete;

protected:
  vtkHalvixPointNormals() = default;
  ~vtkHalvixPointNormals() override = default;

  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  int Neighbors = 20;
  int Orientation = CONSISTENT;
  std::array<double, 3> Viewpoint{};
  std::array<double, 3> Direction{ 0, 0, 1 };
};

#endif
