// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixParticleFilter
 * @brief What the filters on particles in a domain share.
 *
 * They take the points of any dataset, with or without cells, spread over the ranks in any way. All
 * blocks of a composite input form one set. Ghosts in the input are dropped, and so are particles
 * whose position is not finite, with a warning. Positions wrap round on periodic axes.
 */

#ifndef vtkHalvixParticleFilter_h
#define vtkHalvixParticleFilter_h

#include "vtkHalvixFilter.h"

#include <array> // For the box

namespace halvix
{
struct ParticleDomain;
}

class VTKHALVIXFILTERS_EXPORT vtkHalvixParticleFilter : public vtkHalvixFilter
{
public:
  vtkTypeMacro(vtkHalvixParticleFilter, vtkHalvixFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * Take the domain from Box, and not from the particles' bounds. Off by default.
   */
  void SetUseBox(bool use) { this->SetProperty(this->UseBox, use); }
  vtkGetMacro(UseBox, bool);
  vtkBooleanMacro(UseBox, bool);
  ///@}

  ///@{
  /**
   * The domain. The default is the unit cube.
   */
  void SetBox(double xmin, double xmax, double ymin, double ymax, double zmin, double zmax)
  {
    this->SetProperty(this->Box, { xmin, xmax, ymin, ymax, zmin, zmax });
    this->BoxWasGiven = true;
  }
  void SetBox(const double box[6]) { this->SetBox(box[0], box[1], box[2], box[3], box[4], box[5]); }
  const double* GetBox() const VTK_SIZEHINT(6) { return this->Box.data(); }
  ///@}

  ///@{
  /**
   * The axes on which the domain repeats: by default none. It needs UseBox.
   */
  void SetPeriodic(int x, int y, int z) { this->SetProperty(this->Periodic, { x, y, z }); }
  void SetPeriodic(const int axes[3]) { this->SetPeriodic(axes[0], axes[1], axes[2]); }
  const int* GetPeriodic() const VTK_SIZEHINT(3) { return this->Periodic.data(); }
  ///@}

  ///@{
  /**
   * The lengths xy, xz and yz of LAMMPS, by default 0. The cell starts at Box's low corner, and has
   * the edges (Lx, 0, 0), (xy, Ly, 0) and (xz, yz, Lz). It needs UseBox.
   */
  void SetTilt(double xy, double xz, double yz) { this->SetProperty(this->Tilt, { xy, xz, yz }); }
  void SetTilt(const double tilt[3]) { this->SetTilt(tilt[0], tilt[1], tilt[2]); }
  const double* GetTilt() const VTK_SIZEHINT(3) { return this->Tilt.data(); }
  ///@}

  vtkHalvixParticleFilter(const vtkHalvixParticleFilter&) = delete;
  void operator=(const vtkHalvixParticleFilter&) = delete;

protected:
  vtkHalvixParticleFilter() = default;
  ~vtkHalvixParticleFilter() override = default;

  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;

  halvix::ParticleDomain GetDomain() const;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

private:
  bool UseBox = false;
  std::array<double, 6> Box{ 0, 1, 0, 1, 0, 1 };
  bool BoxWasGiven = false;
  std::array<int, 3> Periodic{};
  std::array<double, 3> Tilt{};
};

#endif
