// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"

/// Checks of what callers pass in. They throw BadInput.
namespace halvix::particles
{

void validate(const ParticleProperty& property);
void validate(const ParticleLayout& layout, const std::vector<ParticleSource>& sources);
void validate(const ParticleDomain& domain, const ParticleLayout& layout);
void validate(const ParticleDistribution& distribution, const ParticleLayout& layout);
void validate(Merge merge);
void validateWidth(const char* name, double width);

/// Checks that there is one view for each property, of a suitable type and for `count` particles.
void validate(const std::vector<ArrayView>& views, Index count,
  const std::vector<ParticleProperty>& properties);

/// Returns the property with that number.
const ParticleProperty& requireProperty(const ParticleLayout& layout, int property);

/// Checks that the property exists and has one component, and returns `property`.
int requireScalar(const ParticleLayout& layout, int property);

} // namespace halvix::particles
