// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "GhostMaker.h"
#include "Schema.h"

#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::filters
{

/// The work of vtkHalvixParticlesToGrid.
class Gridder
{
public:
  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const ArrayNames& arrays);

private:
  ParticlesToGrid kernels_;

  /// The last averages, for a time step that has no particles and so no arrays.
  std::vector<ArraySpec> lastAverages_;

  /// Of the present input.
  std::vector<std::string> warningsOfMarkers_;
};

} // namespace halvix::filters
