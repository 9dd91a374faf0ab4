// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"

#include "halvix/Particles/ParticleGhosts.h"

namespace halvix::filters
{

/// A list of array names. No list means all arrays.
using ArrayNames = std::optional<std::vector<std::string>>;

/// Implements vtkHalvixParticleGhosts.
class GhostMaker
{
public:
  void run(vtkHalvixUpdate& update, GhostParameters parameters, const ArrayNames& ghostArrays);

private:
  ParticleGhosts kernels_;
};

} // namespace halvix::filters
