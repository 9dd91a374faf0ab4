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

/// The views must suit `count` particles with those properties.
void validate(const std::vector<ArrayView>& views, Index count,
  const std::vector<ParticleProperty>& properties);

/// Returns the property with that number.
const ParticleProperty& requireProperty(const ParticleLayout& layout, int property);

/// Returns the number, if its property has one component.
int requireScalar(const ParticleLayout& layout, int property);

constexpr char nameOfAxis(int axis)
{
  return static_cast<char>('x' + axis);
}

} // namespace halvix::particles
