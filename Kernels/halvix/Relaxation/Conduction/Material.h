// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/NoData.h"
#include "halvix/Relaxation/Conduction.h"
#include "halvix/Relaxation/Sparse/Graphs.h"

namespace halvix::relaxation
{

/// The voxels that conduct. All ranks make the same calls.
class Material
{
public:
  /// Throws BadInput, naming a voxel whose conductivity is negative or infinite.
  Material(const Job& job, const Tiling& tiling, const ConductionProblem& problem,
    const ConductionParameters& parameters, std::vector<std::string>& warnings);

  std::optional<Nodes> nodes;

  /// The greatest conductivity over that of each node and ghost. Empty if all are 1.
  PerSubdomain<float> resistivities;

  double greatest = 0;

  /// Over all voxels.
  double mean = 0;
};

} // namespace halvix::relaxation
