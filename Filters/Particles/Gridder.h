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
  /// Says what the output will be, as far as the settings and the present input tell. VTK's imaging
  /// filters go by that, whatever arrives.
  static void announce(const GridParameters& parameters, vtkDataObject* input, bool isAlone,
    vtkInformation& outputInformation);

  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const ArrayNames& arrays);

private:
  ParticlesToGrid kernels_;
};

} // namespace halvix::filters
