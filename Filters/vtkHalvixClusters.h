// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixClusters
 * @brief Finds the groups of particles that are linked by short distances: friends of friends.
 *
 * It adds `ClusterId`, which numbers the clusters by falling size, and `ClusterSize`. The table has
 * `ClusterId`, `Size`, `Mass` and `Center`. The field array `LinkingLength` gives the length that
 * was used.
 *
 * Input array 0 is the point array of masses. Without one, each particle has mass 1.
 */

#ifndef vtkHalvixClusters_h
#define vtkHalvixClusters_h

#include "vtkHalvixParticleAnalysis.h"

#include <memory> // For the internals

class VTKHALVIXFILTERS_EXPORT vtkHalvixClusters : public vtkHalvixParticleAnalysis
{
public:
  static vtkHalvixClusters* New();
  vtkTypeMacro(vtkHalvixClusters, vtkHalvixParticleAnalysis);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum InputArrays
  {
    MASS_ARRAY
  };

  ///@{
  /**
   * Particles at most this far apart belong together. 0, the default, is a fifth of the mean
   * spacing.
   */
  void SetLinkingLength(double value) { this->SetProperty(this->LinkingLength, value); }
  vtkGetMacro(LinkingLength, double);
  ///@}

  ///@{
  /**
   * Smaller clusters get the id -1, and no row. The default is 1.
   */
  void SetMinimumSize(int value) { this->SetProperty(this->MinimumSize, value); }
  vtkGetMacro(MinimumSize, int);
  ///@}

  ///@{
  /**
   * Drop the particles without an id. The output is then poly data of vertices. Off by default.
   */
  void SetRemoveSmall(bool value) { this->SetProperty(this->RemoveSmall, value); }
  vtkGetMacro(RemoveSmall, bool);
  vtkBooleanMacro(RemoveSmall, bool);
  ///@}

  vtkHalvixClusters(const vtkHalvixClusters&) = delete;
  void operator=(const vtkHalvixClusters&) = delete;

protected:
  vtkHalvixClusters();
  ~vtkHalvixClusters() override;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;

private:
  double LinkingLength = 0;
  int MinimumSize = 1;
  bool RemoveSmall = false;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
