// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/Grid/SurveyKernels.h"

/// Statistics and warnings about the particles, found before the sum. All ranks call these.
namespace halvix::particles
{

/// For each property, and each of its components.
using ValueSurveys = std::vector<std::vector<ValueSurvey>>;

ValueSurveys surveyValues(const Cloud& cloud);

/// Returns a power of two that scales the largest value to about 2^exponent, so that float sums
/// neither overflow nor underflow, whatever the units. Such a scale changes no bit of an average.
double scaleFor(const ValueSurvey& survey, int exponent);

/// The particles' masses on one subdomain, scaled, with 0 for those that are not finite.
Summand massesOf(
  const Cloud& cloud, int subdomain, const GridParameters& parameters, const ValueSurveys& surveys);

/// A warning if a few distant particles stretch the bounds far beyond the rest.
std::optional<std::string> warningOfOutliers(const Cloud& cloud, const PositionStats& stats);

/// A warning if all particles lie beyond one face of the grid.
std::optional<std::string> warningOfMissedBox(const Lattice& lattice, const PositionStats& stats);

/// A warning if the samples are too far apart to catch the particles' mass.
std::optional<std::string> warningOfLostMass(const Cloud& cloud, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys);

/// A warning if masses are not finite, or if negative masses weight an average.
std::optional<std::string> warningOfMasses(
  const GridParameters& parameters, const ValueSurveys& surveys);

} // namespace halvix::particles
