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
  /// Says what the output will be, as far as the settings tell.
  static void announce(const GridParameters& parameters, vtkInformation& outputInformation);

  /// Whether an imaging filter was attached to an output that was not made for one.
  bool mustRunAgain(vtkInformation& outputInformation);

  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const ArrayNames& arrays,
    vtkInformation& outputInformation);

private:
  ParticlesToGrid kernels_;
  InputVersion version_;
  bool servesImaging_ = true;
};

} // namespace halvix::filters
