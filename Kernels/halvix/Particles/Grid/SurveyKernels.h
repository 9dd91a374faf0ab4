// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Grid/SlabKernels.h"

namespace halvix::particles
{

/// Statistics of one component of a property, over all particles.
struct ValueSurvey
{
  /// The largest finite magnitude.
  double largest = 0;
  Index notFinite = 0;
  Index negative = 0;
  Index zero = 0;
  double leastPositive = infinity;

  HALVIX_PORTABLE void add(double value)
  {
    const bool isFinite = std::isfinite(value);
    merge({ isFinite ? std::abs(value) : 0, !isFinite,
      isFinite && value<0, value == 0, value> 0 ? value : infinity });
  }

  HALVIX_PORTABLE void merge(const ValueSurvey& other)
  {
    largest = std::max(largest, other.largest);
    notFinite += other.notFinite;
    negative += other.negative;
    zero += other.zero;
    leastPositive = std::min(leastPositive, other.leastPositive);
  }
};

/// How much of the particles' mass the samples would capture if the grid were infinite.
struct Coverage
{
  double mass = 0;
  double sampled = 0;

  /// The mass of the particles that reach no sample.
  double missed = 0;

  HALVIX_PORTABLE void merge(const Coverage& other)
  {
    mass += other.mass;
    sampled += other.sampled;
    missed += other.missed;
  }
};

template <class Real>
struct MeasureCoverage
{
  using Value = Coverage;

  Positions<Real> positions;
  Summand masses;
  Box bounds;
  Point origin;

  /// It is 0 on a flat axis.
  Point spacing;

  /// The radius, and any of the particles' own.
  double largestRadius;
  Component radii;

  HALVIX_PORTABLE void operator()(Index item, Coverage& coverage) const
  {
    const Index slot = positions.blockTable.slotOf(item);
    const Triple<Real> point = positions.at(slot);
    const double own = radii.first ? radii.at(slot) : 0;
    const double radius = own > 0 && own < largestRadius ? own : largestRadius;
    Triple<float> first{};
    Triple<float> stepsInRadii{};
    double volume = 1;
    std::array<int, 3> counts{ 1, 1, 1 };
    for (int axis = 0; axis < 3; ++axis)
    {
      if (!(point[axis] >= bounds.low[axis] && point[axis] <= bounds.high[axis]))
      {
        return;
      }
      if (spacing[axis] > 0)
      {
        // Samples closer than half the radius capture the same mass, so the step is limited.
        const double step = std::max(spacing[axis], radius / 2);
        stepsInRadii[axis] = static_cast<float>(std::min(step / radius, 1e30));
        volume *= stepsInRadii[axis];
        const double place = (point[axis] - origin[axis]) / step;
        const double reach = 1.0 / stepsInRadii[axis];
        const double firstPlace = std::ceil(place - reach);
        first[axis] = static_cast<float>((firstPlace - place) * stepsInRadii[axis]);
        counts[axis] = static_cast<int>(std::floor(place + reach) - firstPlace) + 1;
      }
    }
    float sum = 0;
    for (int sample = 0; sample < counts[0] * counts[1] * counts[2]; ++sample)
    {
      const auto apart = [&](int axis, int number)
      { return first[axis] + static_cast<float>(number % counts[axis]) * stepsInRadii[axis]; };
      const float x = apart(0, sample);
      const float y = apart(1, sample / counts[0]);
      const float z = apart(2, sample / (counts[0] * counts[1]));
      const float squared = x * x + y * y + z * z;
      sum += squared < 1 ? spline(squared) : 0;
    }
    const double mass = std::abs(masses.at(slot));
    coverage.merge({ mass, mass * sum * volume, sum == 0 ? mass : 0 });
  }
};

} // namespace halvix::particles
