// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Analysis/Sorted.h"
#include "halvix/Particles/Analysis/TableKernels.h"
#include "halvix/Particles/ParticleClusters.h"

namespace halvix::particles
{

/// Measures and numbers the clusters, and fills the result's table. `labels` has those of the own
/// sites. Returns the id and the size for each label. All ranks call this.
template <class Real>
PerSubdomain<IdAndSize> tabulateClusters(const Analysed<Real>& particles,
  const Components& components, const PerSubdomain<Local>& labels, Index minimumSize,
  ClusterResult& result);

} // namespace halvix::particles
