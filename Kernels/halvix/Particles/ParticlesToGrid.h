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
  /// Samples from face to face of the box. A flat axis has one; a single one lies in the middle.
  std::array<Index, 3> dimensions{ 100, 100, 100 };

  /// Without a box: the particles' bounds, grown by the radius.
  ParticleDomain domain;

  /// Where the kernel ends. 0 is twice the larger of the mean particle spacing and the grid's.
  double radius = 0;

  /// A property of one component. Without one, each particle has mass 1.
  std::optional<int> mass;

  /// The properties to put on the grid.
  std::vector<int> averaged;

  /// The part of the whole grid that this rank wants. Without it, all. It is called on any thread.
  std::function<Extent(const Extent& whole)> piece;

  /// A property of one component. Particles where it is 0 are left out of the averages of the
  /// `masked` properties.
  std::optional<int> valid{};
  std::vector<int> masked{};

  /// Without a box, particles in a plane give a flat grid only across one of these axes.
  std::array<bool, 3> mayBeFlat{ true, true, true };

  /// Gives the density as Float64 in any case.
  bool doubleDensity = false;
};

/// The first of `samples` from face to face, and their spacing, which is 1 on a flat axis.
inline std::pair<double, double> originAndSpacing(double low, double high, Index samples)
{
  const double side = high - low;
  return { samples > 1 ? low : low + side / 2,
    side > 0 ? side / static_cast<double>(std::max<Index>(1, samples - 1)) : 1 };
}

/// Makes the axes flat along which a box is so but for rounding. `epsilon` is the positions'
/// type's.
HALVIX_EXPORT Box flattened(Box box, double epsilon);

/// Arrays on the samples of `extent`. Without particles, both extents are empty.
struct GridResult
{
  Extent whole;
  Extent extent;
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  double radius = 0;

  /// The sum of m W. Float64 if the positions, the masses or its own size need it, else Float32.
  HostArray density;

  /// 1 where a particle with mass is nearer than the radius (Int8).
  HostArray reached;

  /// For each averaged property: the sum of m W a over the density, or 0 where that is 0. Float64
  /// for doubles and for integers wider than 16 bits, else Float32. Values that are not finite are
  /// left out, and where none is left the average is NaN.
  std::vector<HostArray> averages;

  /// Particles of all ranks that were left out for their position.
  Index notFinite = 0;

  Report report;

  /// What the user should be told of the result. All ranks have the same.
  std::vector<std::string> warnings{};
};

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
