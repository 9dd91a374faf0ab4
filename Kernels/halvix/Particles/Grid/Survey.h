// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/Grid/SurveyKernels.h"

/// What is found out about the particles before they are summed. All ranks call these.
namespace halvix::particles
{

/// For each property, and each of its components.
using ValueSurveys = std::vector<std::vector<ValueSurvey>>;

ValueSurveys surveyValues(const Cloud& cloud);

/// A power of two, which changes no bit of an average, that takes the largest value to about
/// 2 to the `exponent`. Sums in float then neither overflow nor underflow, whatever the units.
double scaleFor(const ValueSurvey& survey, int exponent);

/// The particles' masses on one subdomain, scaled, with 0 for those that are not finite.
Summand massesOf(
  const Cloud& cloud, int subdomain, const GridParameters& parameters, const ValueSurveys& surveys);

/// A warning if a few distant particles stretch the bounds far beyond the rest.
std::optional<std::string> warningOfStrays(const Cloud& cloud, const Census& census);

/// A warning if all particles lie beyond one face of the grid.
std::optional<std::string> warningOfMissedBox(const Lattice& lattice, const Census& census);

/// A warning if the samples are too far apart to catch the particles' mass.
std::optional<std::string> warningOfLostMass(const Cloud& cloud, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys);

/// Of masses that are not finite, or that are negative and weigh an average.
std::optional<std::string> warningOfMasses(
  const GridParameters& parameters, const ValueSurveys& surveys);

} // namespace halvix::particles
