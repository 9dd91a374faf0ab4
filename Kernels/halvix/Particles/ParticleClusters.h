// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

struct ClusterParameters
{
  ParticleDomain domain;

  /// 0 means a fifth of the mean spacing.
  double linkingLength = 0;

  /// Smaller clusters get the id -1, and no row.
  Index minimumSize = 1;

  /// A property of one component. Without one, each particle has mass 1.
  std::optional<int> mass{};
};

struct ClusterResult
{
  double linkingLength = 0;

  /// For each of this rank's particles, in the order of the sources (Int64). Clusters are numbered
  /// by falling size, and then by their least point. A particle that is skipped or not finite gets
  /// -1 and 0.
  Array ids;
  Array sizes;

  /// On rank 0, for each id: its particles (Int64), its mass, and its centre of mass in the cell.
  Array clusterSizes;
  Array masses;
  Array centers;

  Report report;

  /// The same on all ranks.
  std::vector<std::string> warnings;
};

/// Friends of friends. The result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT ParticleClusters : public Algorithm
{
public:
  ClusterResult run(const Execution& execution, const ParticleLayout& layout,
    const std::vector<ParticleSource>& sources, const ClusterParameters& parameters);
};

} // namespace halvix
