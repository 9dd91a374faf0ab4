// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixParticlesToGrid
 * @brief Sums particles on an image, with the serial result on any number of ranks.
 *
 * With the cubic spline kernel W, which integrates to 1, the image has `Density`, the sum of m W;
 * each chosen array a as the sum of m W a over that; and `vtkValidPointMask`, which is 0 where no
 * particle reaches. An input array called `Density` comes out as `ParticleDensity`. The field array
 * `Radius` gives the radius that was used.
 *
 * Each particle is sent to every piece of the image that it reaches, across periodic faces too.
 * Without a box, the image covers the particles' bounds grown by the radius.
 *
 * Input array 0 is the point array of masses. Without one, each particle has mass 1. Input array 1
 * gives each particle a radius of its own.
 */

#ifndef vtkHalvixParticlesToGrid_h
#define vtkHalvixParticlesToGrid_h

#include "vtkHalvixParticleFilter.h"

#include <memory> // For the internals

class vtkImageData;

namespace halvix
{
struct GridParameters;
}

class VTKHALVIXFILTERS_EXPORT vtkHalvixParticlesToGrid : public vtkHalvixParticleFilter
{
public:
  static vtkHalvixParticlesToGrid* New();
  vtkTypeMacro(vtkHalvixParticlesToGrid, vtkHalvixParticleFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum InputArrays
  {
    MASS_ARRAY,
    RADIUS_ARRAY
  };

  enum Weightings
  {
    MASS,
    VOLUME
  };

  ///@{
  /**
   * Samples from face to face of the box: by default 100 on each axis. A flat axis has one.
   */
  void SetDimensions(int x, int y, int z) { this->SetProperty(this->Dimensions, { x, y, z }); }
  void SetDimensions(const int counts[3]) { this->SetDimensions(counts[0], counts[1], counts[2]); }
  const int* GetDimensions() const VTK_SIZEHINT(3) { return this->Dimensions.data(); }
  ///@}

  ///@{
  /**
   * Where the kernel ends. 0, the default, is twice the larger of the mean particle spacing and the
   * grid's.
   */
  void SetRadius(double radius) { this->SetProperty(this->Radius, radius); }
  vtkGetMacro(Radius, double);
  ///@}

  ///@{
  /**
   * With AllArrays on, the default, all numeric point arrays but ids go on the grid. Else the
   * listed ones do.
   */
  void SetAllArrays(bool all) { this->SetProperty(this->AllArrays, all); }
  vtkGetMacro(AllArrays, bool);
  vtkBooleanMacro(AllArrays, bool);
  void AddArray(const char* name) { this->AddName(this->Arrays, name); }
  void ClearArrays() { this->SetProperty(this->Arrays, {}); }
  ///@}

  ///@{
  /**
   * If not 0, the default, the step on all axes, in place of Dimensions. Without a box, the samples
   * lie at its multiples. On a periodic axis it is rounded to divide the period.
   */
  void SetSpacing(double value) { this->SetProperty(this->Spacing, value); }
  vtkGetMacro(Spacing, double);
  ///@}

  ///@{
  /**
   * MASS, the default, or VOLUME: by 1 over the number density at Radius, which makes `Density`
   * about 1 in a fluid.
   */
  void SetWeighting(int value) { this->SetProperty(this->Weighting, value); }
  vtkGetMacro(Weighting, int);
  ///@}

  ///@{
  /**
   * Make `Density` times a cell's volume sum to the mass. A particle that reaches no sample goes to
   * the nearest. Off by default.
   */
  void SetConserveMass(bool value) { this->SetProperty(this->ConserveMass, value); }
  vtkGetMacro(ConserveMass, bool);
  vtkBooleanMacro(ConserveMass, bool);
  ///@}

  ///@{
  /**
   * On by default. If off, the last sample of a periodic axis lies one step before the face.
   */
  void SetRepeatPeriodicFace(bool value) { this->SetProperty(this->RepeatPeriodicFace, value); }
  vtkGetMacro(RepeatPeriodicFace, bool);
  vtkBooleanMacro(RepeatPeriodicFace, bool);
  ///@}

  vtkImageData* GetOutput();

  vtkHalvixParticlesToGrid(const vtkHalvixParticlesToGrid&) = delete;
  void operator=(const vtkHalvixParticlesToGrid&) = delete;

protected:
  vtkHalvixParticlesToGrid();
  ~vtkHalvixParticlesToGrid() override;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;
  void Execute(vtkHalvixUpdate& update) override;
  void ListDependentValues(std::vector<vtkHalvixDependentValue>& values) override;

private:
  halvix::GridParameters GetParameters() const;

  std::array<int, 3> Dimensions{ 100, 100, 100 };
  double Radius = 0;
  double Spacing = 0;
  int Weighting = MASS;
  bool ConserveMass = false;
  bool RepeatPeriodicFace = true;
  bool AllArrays = true;
  std::vector<std::string> Arrays;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif
