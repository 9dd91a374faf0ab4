// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Analysis/Sorted.h"
#include "halvix/Particles/Grid/SurveyKernels.h"
#include "halvix/Particles/Steps.h"

/// The steps of ParticlesToGrid: survey the particles, choose the lattice, and sum it slab by slab.
namespace halvix::particles
{

/// For each property, and each of its components.
using ValueSurveys = std::vector<std::vector<ValueSurvey>>;

/// The uploaded particles with wrapped positions, which stay on the devices between runs.
struct Wrapped
{
  PeriodicCell space;
  Cloud cloud;
  PositionStats stats;
  ValueSurveys surveys;

  /// Cached warnings that depend only on the positions. The outlier one is computed on demand.
  std::optional<std::string> warningOfBox;
  std::optional<std::optional<std::string>> warningOfOutliers;
};

constexpr double mostSamples = 1e15;

/// The samples along one axis of a box, before any tilt.
struct GridAxis
{
  Index samples;
  double origin;
  double spacing;
};

/// `box` is the domain's, or else the bounds with their margin.
GridAxis gridAxisOf(const GridParameters& parameters, const Box& box, int axis);

/// `space` holds the user's box, if there is one. `real` is the type of the positions, and `radius`
/// the largest of any particle.
Lattice latticeFor(const GridParameters& parameters, const PeriodicCell& space,
  const PositionStats& stats, ScalarType real, double radius, bool mayMerge);

inline bool needsWeighing(const GridParameters& parameters)
{
  return parameters.radii || parameters.conserveMass ||
    parameters.weighting == GridParameters::Weighting::Volume;
}

/// Gives the particles properties for their weights and for any radii of their own, and the lattice
/// the cell lists for those. Returns the parameters that name them. All ranks call this.
GridParameters weigh(
  Wrapped& wrapped, Lattice& lattice, GridParameters parameters, double commonRadius);

/// Warns of what makes the grid misleading, such as outliers or lost mass. All ranks call this.
void addWarnings(
  Wrapped& wrapped, const Lattice& lattice, const GridParameters& parameters, GridResult& result);

/// Returns a power of two that scales the largest value to about 2^exponent, so that float sums
/// neither overflow nor underflow, whatever the units. Such a scale changes no bit of an average.
double scaleFor(const ValueSurvey& survey, int exponent);

/// The particles' masses on one subdomain, scaled, with 0 for those that are not finite.
Summand massesOf(
  const Cloud& cloud, int subdomain, const GridParameters& parameters, const ValueSurveys& surveys);

/// Cuts a piece into a *slab* for each partition, across its last axis that has more than one
/// sample. A slab's samples are thus contiguous in the rank's arrays. Some slabs may be empty.
std::vector<Extent> slabsOf(const Extent& piece, int count);

/// Sums the particles of one subdomain of `arrived` into the result's arrays, and frees those
/// particles. `progress` is this call's fraction of the run's progress.
void sumSlab(Cloud& arrived, int subdomain, const Extent& slab, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys, const GridResult& result,
  double progress);

} // namespace halvix::particles
