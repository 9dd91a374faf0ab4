// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/AllReduce.h"
#include "halvix/Particles/Bulk.h"
#include "halvix/Particles/Grid/Steps.h"

#include <iomanip>
#include <numeric>

namespace halvix::particles
{
namespace
{

/// A warning if a few distant particles stretch the bounds far beyond the rest.
std::optional<std::string> warningOfOutliers(const Cloud& cloud, const PositionStats& stats)
{
  const std::optional<Box> bulk = bulkOf(cloud, stats);
  if (!bulk)
  {
    return std::nullopt;
  }
  const Box& all = stats.bounds;
  return text("A few particles lie far from the rest. They stretch the grid to ",
    std::setprecision(3), sideOf(all, 0), " by ", sideOf(all, 1), " by ", sideOf(all, 2),
    ", where the rest take up ", sideOf(*bulk, 0), " by ", sideOf(*bulk, 1), " by ",
    sideOf(*bulk, 2), ", which blurs or loses their detail. Turn UseBox on, and set Box to ",
    asAdvice(*bulk), ".");
}

/// A warning if all particles lie beyond one face of the grid.
std::optional<std::string> warningOfMissedBox(const Lattice& lattice, const PositionStats& stats)
{
  const Box reach = grown(lattice.boundsOf(lattice.whole), lattice.shear.reachOf(lattice.radius));
  for (int axis = 0; axis < 3; ++axis)
  {
    const double low = stats.bounds.low[axis];
    const double high = stats.bounds.high[axis];
    // A single sample lies in the middle of its axis, for a slice.
    if (lattice.whole.size[axis] > 1 && (high < reach.low[axis] || low > reach.high[axis]))
    {
      return text("No particle reaches Box, so the grid is zero. In ", "XYZ"[axis],
        " they lie from ", low, " to ", high, ". Correct Box, or turn UseBox off.");
    }
  }
  return std::nullopt;
}

/// A warning if the samples are too far apart to catch the particles' mass.
std::optional<std::string> warningOfLostMass(const Cloud& cloud, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys)
{
  Point steps{};
  int dimensions = 0;
  double widest = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (lattice.perRadius[axis] > 0)
    {
      if (lattice.whole.size[axis] == 1)
      {
        // A slice is not meant to hold the mass.
        return std::nullopt;
      }
      widest = std::max(widest, lattice.spacing[axis]);
      steps[axis] = lattice.spacing[axis];
      ++dimensions;
    }
  }
  if ((lattice.radius >= 1.6 * widest && !parameters.radii) || parameters.conserveMass)
  {
    return std::nullopt;
  }
  AllReduce<Coverage> total(cloud.subdomains());
  withReal(cloud.positionType(),
    [&](auto zero)
    {
      using Real = decltype(zero);
      for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
      {
        total.reduce(subdomain, cloud.items()[subdomain],
          MeasureCoverage<Real>{ cloud.positions<Real>(subdomain),
            massesOf(cloud, subdomain, parameters, surveys), lattice.boundsOf(lattice.whole),
            lattice.origin, steps, lattice.radius,
            parameters.radii
              ? cloud.component(cloud.columns[columnOf(*parameters.radii)], subdomain, 0)
              : Component{} });
      }
    });
  const Coverage coverage = total.read();
  const double held = coverage.sampled * splineNormalisation(dimensions, 1) / coverage.mass;
  const double missed = coverage.missed / coverage.mass;
  if (!(std::abs(held - 1) > 0.04 || missed > 0.1))
  {
    return std::nullopt;
  }
  return text(std::setprecision(3),
    parameters.radii ? "Some radii are small,"
                     : text(std::setprecision(3), "Radius is ", lattice.radius),
    " and the samples are ", widest, " apart, so the grid holds ", std::round(100 * held),
    "% of the mass",
    missed > 0.01 ? text(", and ", std::round(100 * missed), "% reaches no sample") : "",
    parameters.radii
      ? ". Make the grid finer"
      : text(parameters.spacing > 0 ? ". Lower Spacing or raise" : ". Raise Dimensions or",
          " Radius, until Radius is twice the samples' spacing"),
    ", or turn ConserveMass on.");
}

/// A warning if masses are not finite, or if negative masses weight an average.
std::optional<std::string> warningOfMasses(
  const GridParameters& parameters, const ValueSurveys& surveys)
{
  const ValueSurvey masses = parameters.mass ? surveys[*parameters.mass][0] : ValueSurvey{};
  if (masses.notFinite > 0)
  {
    return text("Mass is not finite for ", masses.notFinite,
      " of the particles, which were left out. Correct the array, or remove them with Threshold.");
  }
  if (masses.negative > 0 && !parameters.averaged.empty())
  {
    return text("Mass is negative for ", masses.negative,
      " of the particles, so an average may lie outside the values averaged. For averages, set "
      "Mass to None. For Density alone, turn AllArrays off and list no array.");
  }
  return std::nullopt;
}

} // namespace

double scaleFor(const ValueSurvey& survey, int exponent)
{
  return survey.largest > 0 ? std::ldexp(1.0, std::min(exponent - std::ilogb(survey.largest), 1000))
                            : 1;
}

Summand massesOf(
  const Cloud& cloud, int subdomain, const GridParameters& parameters, const ValueSurveys& surveys)
{
  Summand masses{ {}, {}, 1, 1 };
  if (parameters.mass)
  {
    masses.values = cloud.component(cloud.columns[columnOf(*parameters.mass)], subdomain, 0);
    masses.scale = scaleFor(surveys[*parameters.mass][0], scaledMassExponent);
  }
  return masses;
}

void addWarnings(
  Wrapped& wrapped, const Lattice& lattice, const GridParameters& parameters, GridResult& result)
{
  const Box& bounds = wrapped.stats.bounds;
  // ParaView sets Box to the bounds by default, so such a box is treated like none.
  const bool followsBounds =
    flattened(parameters.domain.box.value_or(bounds), 0) == flattened(bounds, 0);
  if (followsBounds && !wrapped.warningOfOutliers)
  {
    wrapped.warningOfOutliers = warningOfOutliers(wrapped.cloud, wrapped.stats);
  }
  // Outliers or a misplaced box explain any lost mass, so their warning replaces that one.
  const std::optional<std::string> ofPlaces = followsBounds ? *wrapped.warningOfOutliers
    : parameters.conserveMass                               ? std::nullopt
                              : warningOfMissedBox(lattice, wrapped.stats);
  for (const std::optional<std::string>& warning :
    { wrapped.warningOfBox, warningOfMasses(parameters, wrapped.surveys),
      ofPlaces ? ofPlaces
               : warningOfLostMass(wrapped.cloud, lattice, parameters, wrapped.surveys) })
  {
    if (warning)
    {
      result.warnings.push_back(*warning);
    }
  }
  const Box reach = grown(wrapped.space.box, lattice.shear.reachOf(lattice.radius));
  bool isCropped = false;
  for (int axis = 0; axis < 3 && parameters.domain.box; ++axis)
  {
    isCropped |= lattice.perRadius[axis] > 0 &&
      (bounds.low[axis] < reach.low[axis] || bounds.high[axis] > reach.high[axis]);
  }
  if (parameters.conserveMass && isCropped)
  {
    result.warnings.emplace_back("ConserveMass puts the particles that lie outside Box on its "
                                 "faces. Widen Box, or remove them with Clip.");
  }
  if (lattice.isThickened)
  {
    result.warnings.emplace_back(
      "The particles lie in a plane, but the filters downstream were told of a 3D grid before "
      "that was known, so Density is per volume. For a 2D grid turn UseBox on, and give a flat "
      "Box.");
  }
}

} // namespace halvix::particles
