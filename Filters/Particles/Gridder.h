#pragma once

#include "../Common/ArrayChoice.h"
#include "GhostMaker.h"

#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::filters
{

/// The work of vtkHalvixParticlesToGrid.
class Gridder
{
public:
  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const ArrayNames& arrays);

  /// Whether the last density was too large or too small for the floats that were announced.
  [[nodiscard]] bool outgrewFloat() const { return outgrewFloat_; }

private:
  ParticlesToGrid kernels_;
  bool outgrewFloat_ = false;
};

} // namespace halvix::filters
