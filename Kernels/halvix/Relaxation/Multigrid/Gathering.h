// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

namespace halvix::relaxation
{

/// A level too small to be worth distributing, copied whole to the first subdomain of each rank.
/// Every rank solves it redundantly, so the coarser levels need no exchange.
struct Gathered
{
  LevelMatrix whole;

  /// Copies from every subdomain's own nodes to `whole` on every rank.
  HaloPlan collect;

  /// Copies from `whole` to all nodes of this rank's subdomains, ghost nodes included.
  HaloPlan distribute;
};

/// All ranks call this.
Gathered gather(const LevelMatrix& split);

} // namespace halvix::relaxation
