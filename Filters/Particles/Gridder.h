#pragma once

#include "../Common/ArrayChoice.h"
#include "GhostMaker.h"

#include "halvix/Particles/ParticlesToGrid.h"

class vtkInformation;

namespace halvix::filters
{

/// The work of vtkHalvixParticlesToGrid.
class Gridder
{
public:
  /// Says what the output will be. What only the data can tell is taken from the last run.
  void announce(const GridParameters& parameters, vtkInformation& outputInformation) const;

  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const ArrayNames& arrays,
    vtkInformation& outputInformation);

private:
  ParticlesToGrid kernels_;
  InputVersion version_;
  std::array<bool, 3> flatParticles_{};
  int densityType_ = VTK_FLOAT;
};

} // namespace halvix::filters
