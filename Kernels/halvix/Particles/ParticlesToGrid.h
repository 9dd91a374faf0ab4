// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Extent.h"
#include "halvix/Particles/Particles.h"
#include "halvix/Runtime/Algorithm.h"

#include <functional>

namespace halvix
{

struct GridParameters
{
  /// Samples per axis, from face to face. A flat axis has one. A single sample lies in the middle.
  std::array<Index, 3> dimensions{ 100, 100, 100 };

  /// If the domain has no box, the grid covers the particles' bounds, grown by the radius.
  ParticleDomain domain;

  /// The kernel's support radius. 0 means twice the larger of the mean particle and grid spacings.
  double radius = 0;

  /// A property of one component. Without one, each particle has mass 1.
  std::optional<int> mass;

  /// The properties to put on the grid.
  std::vector<int> averaged;

  /// Returns this rank's piece of the grid, on any thread. If unset, the rank gets the whole grid.
  std::function<Extent(const Extent& whole)> piece;

  /// A property of one component. Particles where it is 0 are left out of the averages of the
  /// `masked` properties.
  std::optional<int> valid{};
  std::vector<int> masked{};

  /// Without a box, coplanar particles give a flat grid only if their normal axis is true here.
  std::array<bool, 3> mayBeFlat{ true, true, true };

  /// Gives the density as Float64 in any case.
  bool doubleDensity = false;

  /// If not 0, the step on all axes, in place of `dimensions`. Without a box, the samples lie at
  /// its multiples. On a periodic axis it is rounded to divide the period.
  double spacing = 0;

  /// A property of one component: each particle's radius. `radius` serves where it is not positive.
  std::optional<int> radii{};

  enum class Weighting
  {
    Mass,

    /// By 1 over the particle's number density at `radius`, in place of its mass.
    Volume
  };
  Weighting weighting = Weighting::Mass;

  /// Scales each particle's weights, so that the density times a cell's volume sums to its mass.
  /// One that reaches no sample goes to the nearest.
  bool conserveMass = false;

  /// If false, the last sample of a periodic axis lies one step before the face.
  bool repeatPeriodicFace = true;

  /// With a spacing and no box, the grid covers this box too.
  std::optional<Box> covered{};
};

/// The parameters' radius, or else the automatic one. `box` is the domain's, or else the bounds.
HALVIX_EXPORT double gridRadiusOf(
  const GridParameters& parameters, const Box& box, Index particles);

/// The origin and spacing of `samples` samples from `low` to `high`. A flat axis has spacing 1.
inline std::pair<double, double> originAndSpacing(double low, double high, Index samples)
{
  const double side = high - low;
  return { samples > 1 ? low : low + side / 2,
    side > 0 ? side / static_cast<double>(std::max<Index>(1, samples - 1)) : 1 };
}

/// Collapses each axis on which the box's thickness is only rounding error. `epsilon` is the
/// machine epsilon of the positions' type. A thickness stays if it matters to neighbours within
/// `radius`.
HALVIX_EXPORT Box flattened(Box box, double epsilon, double radius = 0);

/// Arrays on the samples of `extent`. Without particles, both extents are empty.
struct GridResult
{
  Extent whole;
  Extent extent;
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  double radius = 0;

  /// The sum of m W. Float64 if the positions, the masses or its magnitude need that, else Float32.
  HostArray density;

  /// 1 where a particle with mass is nearer than the radius (Int8).
  HostArray reached;

  /// For each averaged property: the sum of m W a over the density, or 0 where that is 0. Float64
  /// for doubles and for integers wider than 16 bits, else Float32. Values that are not finite are
  /// left out, and where none is left the average is NaN.
  std::vector<HostArray> averages;

  /// The number of particles, on all ranks, left out because their position is not finite.
  Index notFinite = 0;

  Report report;

  /// Warnings for the user, the same on all ranks.
  std::vector<std::string> warnings{};

  /// The unit vectors along the grid's axes, on which `spacing` is measured.
  std::array<Point, 3> directions{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
};

/// Sets the whole extent, the origin, the spacing and the directions. `box` is the domain's, or
/// else the bounds with their margin.
HALVIX_EXPORT void placeGrid(const GridParameters& parameters, const Box& box, GridResult& result);

/// Sums particles on a regular grid with the cubic spline kernel W (Monaghan and Lattanzio, 1985).
/// Each particle goes to every piece of the grid that it reaches.
///
/// On one backend the result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT ParticlesToGrid : public Algorithm
{
public:
  GridResult run(const Execution& execution, const ParticleLayout& layout,
    const std::vector<ParticleSource>& sources, const GridParameters& parameters);
};

} // namespace halvix
