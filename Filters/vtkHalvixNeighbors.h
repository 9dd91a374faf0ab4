// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixNeighbors
 * @brief Counts each particle's neighbours, across ranks and periodic faces.
 *
 * It adds `NeighborCount`, of other particles and periodic images within Radius, and
 * `NumberDensity`, the sum of vtkHalvixParticlesToGrid's kernel with the particle's own. The field
 * array `Radius` gives the radius that was used. No pairs are stored.
 */

#ifndef vtkHalvixNeighbors_h
#define vtkHalvixNeighbors_h

#include "vtkHalvixParticleAnalysis.h"

#include <memory> // For the internals

class VTKHALVIXFILTERS_EXPORT vtkHalvixNeighbors : public vtkHalvixParticleAnalysis
{
public:
  static vtkHalvixNeighbors* New();
  vtkTypeMacro(vtkHalvixNeighbors, vtkHalvixParticleAnalysis);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * 0, the default, is twice the median distance to the nearest distinct particle.
   */
  void SetRadius(double value) { this->SetProperty(this->Radius, value); }
  vtkGetMacro(Radius, double);
  ///@}

  ///@{
  /**
   * If not 0, the default, `NeighborDistance` is the distance to that many-th nearest other
   * particle.
   */
  void SetNearest(int value) { this->SetProperty(this->Nearest, value); }
  vtkGetMacro(Nearest, int);
  ///@}

  ///@{
  /**
   * If not 0, the default, the table has the radial distribution up to Radius: `R`, `Pairs` and
   * `G`.
   */
  void SetBins(int value) { this->SetProperty(this->Bins, value); }
  vtkGetMacro(Bins, int);
  ///@}

  vtkHalvixNeighbors(const vtkHalvixNeighbors&) = delete;
  void operator=(const vtkHalvixNeighbors&) = delete;

protected:
  vtkHalvixNeighbors();
  ~vtkHalvixNeighbors() override;

  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  double Radius = 0;
  int Nearest = 0;
  int Bins = 0;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
