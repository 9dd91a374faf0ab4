// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "halvix/Comm/Collectives.h"

#include "halvix/Particles/ParticlesToGrid.h"

#include <cmath>

class vtkInformation;

namespace halvix::filters
{

constexpr const char* densityName = "Density";

/// The facts about a set of particles that decide the grid's extent and scalar type.
struct ParticleOutline
{
  ParticleOutline() = default;

  /// Finding the bounds takes a pass over the points, so it is done only if `withBounds` is set.
  ParticleOutline(vtkDataObject* input, const std::optional<ArrayChoice>& mass, bool withBounds);

  void merge(const ParticleOutline& other);

  /// The normal axis, if the particles lie in an axis-aligned plane.
  [[nodiscard]] std::optional<int> flatAxis() const;

  Box bounds{ { HUGE_VAL, HUGE_VAL, HUGE_VAL }, { -HUGE_VAL, -HUGE_VAL, -HUGE_VAL } };
  Index count = 0;
  double largestMass = 0;
  bool doublePositions = false;
  bool doubleMass = false;
};

/// Puts the grid's geometry and scalar type into the pipeline information. VTK's imaging filters
/// and writers rely on that information, even if the data then differs.
void announceGrid(const GridParameters& parameters, const ParticleOutline& particles,
  vtkInformation& outputInformation);

} // namespace halvix::filters
