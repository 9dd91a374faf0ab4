// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Ghosts/GhostPlan.h"

namespace halvix::particles
{

/// Downloads all columns, and returns their arrays, indexed by block and then by column. The host
/// does `meanwhile` during the copies.
std::vector<std::vector<Array>> downloadColumns(
  const Cloud& cloud, const std::function<void()>& meanwhile = [] {});

/// Downloads this rank's blocks, with each particle's owner and periodic image. `decomposition` is
/// null if there are no boxes yet, and `plan` is null if there are no ghosts.
std::vector<HostParticles> download(
  const Cloud& cloud, const Decomposition* decomposition, const GhostPlan* plan);

} // namespace halvix::particles
