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

/// What decides the shape and the type of a grid, of some particles.
struct ParticleOutline
{
  ParticleOutline() = default;

  /// The bounds take a pass over the points, and are left out unless they are wanted.
  ParticleOutline(vtkDataObject* input, const std::optional<ArrayChoice>& mass, bool withBounds);

  void merge(const ParticleOutline& other);

  /// The axis across which the particles lie in a plane.
  [[nodiscard]] std::optional<int> flatAxis() const;

  Box bounds{ { HUGE_VAL, HUGE_VAL, HUGE_VAL }, { -HUGE_VAL, -HUGE_VAL, -HUGE_VAL } };
  Index count = 0;
  double largestMass = 0;
  bool doublePositions = false;
  bool doubleMass = false;
};

/// Says what the grid will be. VTK's imaging filters and writers go by that, whatever arrives.
void announceGrid(const GridParameters& parameters, const ParticleOutline& particles,
  vtkInformation& outputInformation);

} // namespace halvix::filters
