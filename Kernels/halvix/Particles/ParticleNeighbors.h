// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

struct NeighborParameters
{
  ParticleDomain domain;

  /// 0 means twice the median distance to the nearest distinct particle.
  double radius = 0;

  /// If not 0: which of the nearest other particles the distances are to, up to 128.
  int nearest = 0;

  /// If not 0: the bins of the radial distribution.
  int bins = 0;
};

/// The arrays have a value for each of this rank's particles, in the order of the sources. One that
/// is skipped or not finite gets 0 neighbours, and NaN.
struct NeighborResult
{
  double radius = 0;

  /// Of other particles and periodic images within the radius (Int64).
  Array counts;

  /// The sum of ParticlesToGrid's kernel, with the particle's own. It has the type of the
  /// positions, unless it needs Float64.
  Array densities;

  /// In the type of the positions. Infinite if there are too few particles.
  Array distances;

  /// For each bin, on all ranks: its centre, its ordered pairs, and the radial distribution.
  std::vector<double> centers;
  std::vector<Index> pairs;
  std::vector<double> distribution;

  Report report;

  /// The same on all ranks.
  std::vector<std::string> warnings;
};

/// Sums over each particle's neighbours, and stores no pairs. Flat data is 2D. On one backend the
/// result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT ParticleNeighbors : public Algorithm
{
public:
  NeighborResult run(const Execution& execution, const ParticleLayout& layout,
    const std::vector<ParticleSource>& sources, const NeighborParameters& parameters);
};

} // namespace halvix
