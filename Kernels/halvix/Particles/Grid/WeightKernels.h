// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Grid/SlabKernels.h"
#include "halvix/Primitives/Histogram.h"

namespace halvix::particles
{

/// For each particle: its radius, and the weight that makes the lattice's normalisation its own.
template <class Real>
struct Weigh
{
  /// A particle that reaches the samples less than this, over its peak, is moved to the nearest.
  /// Otherwise the rounding of its periodic images would change its mass.
  static constexpr double leastReach = 1e-4;

  Positions<Real> positions;
  Lattice lattice;
  Summand masses;

  /// Either may be missing.
  const double* numberDensities;
  Component givenRadii;
  double commonRadius;

  /// To conserve the mass: a cell's volume, the radius that reaches one sample alone, and the axes
  /// on which the samples go on for ever. The volume is 0 otherwise.
  double cellVolume;
  double narrowest;
  std::array<bool, 3> periodic;

  double* weights;
  double* radii;

  HALVIX_PORTABLE void operator()(Index slot) const
  {
    double radius = givenRadii.first ? givenRadii.at(slot) : commonRadius;
    radius =
      radius > 0 && std::isfinite(radius) ? std::max(radius, lattice.radius * 1e-9) : commonRadius;
    double weight = numberDensities ? 1 / numberDensities[slot] : masses.at(slot);
    if (!isFinite(positions.stored(slot)))
    {
      weight = 0;
    }
    else if (cellVolume > 0)
    {
      double reached =
        radius > narrowest ? sumOverSamples(vectorOf(positions.stored(slot)), radius) : 0;
      if (reached < leastReach)
      {
        moveToNearest(slot);
        radius = narrowest;
        reached = sumOverSamples(vectorOf(positions.stored(slot)), radius);
      }
      weight /= reached * (lattice.normalisation * cellVolume);
    }
    else
    {
      HALVIX_UNROLL
      for (int axis = 0; axis < 3; ++axis)
      {
        weight *= lattice.perRadius[axis] > 0 ? lattice.radius / radius : 1;
      }
    }
    weights[slot] = weight;
    if (radii)
    {
      radii[slot] = radius;
    }
  }

private:
  [[nodiscard]] HALVIX_PORTABLE double within(int axis, double place) const
  {
    return periodic[axis]
      ? place
      : std::min(std::max(place, 0.0), static_cast<double>(lattice.whole.size[axis] - 1));
  }

  HALVIX_PORTABLE void moveToNearest(Index slot) const
  {
    Vector upright = vectorOf(positions.at(slot));
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      const double place =
        within(axis, std::rint((upright[axis] - lattice.origin[axis]) / lattice.spacing[axis]));
      upright[axis] =
        lattice.origin[axis] + (lattice.perRadius[axis] > 0 ? place * lattice.spacing[axis] : 0);
    }
    positions.store(
      positions.values + slot * positions.dimensions, rounded<Real>(lattice.tilted(upright)));
  }

  [[nodiscard]] HALVIX_PORTABLE double sumOverSamples(const Vector& point, double radius) const
  {
    // Calls `visit(place, offset in radii)` for the samples in reach of a row that starts at
    // `start`.
    const auto along = [&](int axis, double start, const auto& visit)
    {
      const bool isThick = lattice.perRadius[axis] > 0;
      const double middle = isThick ? (point[axis] - start) / lattice.spacing[axis] : 0;
      const double step = lattice.spacing[axis] / radius;
      const double first = isThick ? within(axis, std::ceil(middle - 1 / step)) : 0;
      const auto count =
        static_cast<Index>(isThick ? within(axis, std::floor(middle + 1 / step)) - first + 1 : 1);
      const auto offset = static_cast<Real>((first - middle) * step);
      const auto stride = static_cast<Real>(step);
      for (Index index = 0; index < count; ++index)
      {
        visit(static_cast<Index>(first) + index, offset + static_cast<Real>(index) * stride);
      }
    };
    double sum = 0;
    along(2, lattice.origin[2],
      [&](Index layer, Real z)
      {
        along(1, lattice.tilted(lattice.sample({ 0, 0, layer })).y,
          [&](Index row, Real y)
          {
            Real ofRow = 0;
            if (const Real across = y * y + z * z; across < 1)
            {
              along(0, lattice.tilted(lattice.sample({ 0, row, layer })).x,
                [&](Index /*column*/, Real x)
                { ofRow += x * x + across < 1 ? spline(x * x + across) : 0; });
            }
            sum += ofRow;
          });
      });
    return sum;
  }
};

/// Counts the radii in classes. From each to the next, the squared radius halves.
struct CountRadii
{
  static constexpr Histogram::Rule rule = Histogram::Rule::Add;
  static constexpr int classes = 64;

  const double* radii;
  double largest;

  [[nodiscard]] double largestOf(int number) const
  {
    return largest * std::pow(2, -0.5 * number) * (number > 0 ? 1 + 1e-9 : 1);
  }

  HALVIX_PORTABLE void operator()(Index slot, const Histogram& counts) const
  {
    const double ratio = largest / radii[slot];
    counts.add(
      std::min(std::max(static_cast<int>(bitsOf(ratio * ratio) >> 52) - 1023, 0), classes - 1), 1);
  }
};

} // namespace halvix::particles
