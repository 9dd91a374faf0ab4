// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Update.h"
#include "Schema.h"

#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::filters
{

constexpr const char* densityName = "Density";

/// Implements vtkHalvixParticlesToGrid.
class Gridder
{
public:
  void run(vtkHalvixUpdate& update, GridParameters parameters,
    const std::optional<ArrayChoice>& mass, const ArrayNames& arrays);

private:
  ParticlesToGrid kernels_;

  /// The arrays averaged last time, so that a time step with no particles can output the same ones.
  std::vector<ArraySpec> lastAverages_;

  /// Warnings of likely no-data values, such as -9999, cached until the input changes.
  std::vector<std::string> warningsOfMarkers_;
};

} // namespace halvix::filters
