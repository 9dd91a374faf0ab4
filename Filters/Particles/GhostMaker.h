// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"

#include "halvix/Particles/ParticleGhosts.h"

namespace halvix::filters
{

/// Arrays by name. Without a list, all.
using ArrayNames = std::optional<std::vector<std::string>>;

/// The work of vtkHalvixParticleGhosts.
class GhostMaker
{
public:
  void run(vtkHalvixUpdate& update, GhostParameters parameters, const ArrayNames& ghostArrays);

private:
  ParticleGhosts kernels_;
};

} // namespace halvix::filters
