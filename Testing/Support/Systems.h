// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"
#include "halvix/Relaxation/Relaxation.h"

#include <cmath>
#include <random>
#include <vector>

/// Inputs for the relaxation's tests and benchmarks. docs/performance.md defines the named ones.
namespace halvix::test
{

/// A problem that owns its arrays. Those that are empty are not set.
template <class Real>
struct System
{
  Extent extent;
  std::array<double, 3> spacing{ 1, 1, 1 };
  std::vector<Real> field{};
  std::vector<Real> source{};
  std::vector<Real> conductivity{};

  /// Interleaved.
  std::vector<Real> coefficients{};
  std::vector<std::uint8_t> mask{};
  std::vector<std::uint8_t> domain{};

  [[nodiscard]] Index samples() const { return extent.samples(); }

  [[nodiscard]] RelaxationProblem problem() const
  {
    const auto componentsOf = [&](const auto& values)
    {
      std::vector<ArrayView> views;
      const Index count = static_cast<Index>(values.size()) / std::max<Index>(samples(), 1);
      for (Index component = 0; component < count; ++component)
      {
        views.push_back(ArrayView::of(values.data() + component, samples(), count));
      }
      return views;
    };
    const auto scalarsOf = [&](const auto& values)
    { return values.empty() ? ArrayView{} : componentsOf(values).front(); };
    return { extent, std::nullopt, spacing, componentsOf(field), componentsOf(source),
      scalarsOf(conductivity), componentsOf(coefficients), scalarsOf(mask), scalarsOf(domain), {} };
  }
};

/// `valueAt(place)` for each sample.
template <class T, class Function>
std::vector<T> sampled(const Extent& extent, const Function& valueAt)
{
  std::vector<T> values(extent.samples());
  parallelFor(extent.size[1] * extent.size[2], 16,
    [&](Index beginRow, Index endRow)
    {
      for (Index row = beginRow; row < endRow; ++row)
      {
        Place place = extent.placeOf(row * extent.size[0]);
        for (Index index = row * extent.size[0]; place[0] < extent.end(0); ++place[0])
        {
          values[index++] = static_cast<T>(valueAt(place));
        }
      }
    });
  return values;
}

/// Between 0 and 1, and the same for the same number (SplitMix64).
inline double noiseOf(std::uint64_t number)
{
  number = (number + 1) * 0x9E3779B97F4A7C15;
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
  number = (number ^ number >> 27) * 0x94D049BB133111EB;
  return static_cast<double>((number ^ number >> 31) >> 11) * 0x1p-53;
}

inline Extent cube(Index n, int dimensions)
{
  return { { n, n, dimensions == 3 ? n : 1 } };
}

template <class Real>
System<Real> wave(Index n, int dimensions)
{
  std::vector<double> sines;
  for (Index index = 0; index < 4 * n; ++index)
  {
    sines.push_back(std::sin(2 * M_PI * static_cast<double>(index) / static_cast<double>(n)));
  }
  System<Real> system{ cube(n, dimensions) };
  system.field = sampled<Real>(system.extent,
    [&](const Place& at)
    { return sines[2 * at[0]] * sines[at[1] + n / 4] + sines[at[1] + at[2]]; });
  return system;
}

template <class Real>
System<Real> holes(Index n, int dimensions, int seed = 0)
{
  System<Real> system = wave<Real>(n, dimensions);
  for (int hole = 0; hole < 50; ++hole)
  {
    const auto draw = [&](int which)
    { return noiseOf(1000 * seed + 4 * hole + which) * static_cast<double>(n); };
    const double radius = draw(3) / 8;
    for (Index row = 0; row < system.samples() / n; ++row)
    {
      const Place start = system.extent.placeOf(row * n);
      const double y = static_cast<double>(start[1]) - draw(1);
      const double z = dimensions == 3 ? static_cast<double>(start[2]) - draw(2) : 0;
      const double half = std::sqrt(std::max(radius * radius - y * y - z * z, 0.0));
      const auto column = [&](double x) { return std::clamp<Index>(std::ceil(x), 0, n); };
      const auto first = system.field.begin() + row * n;
      std::fill(first + column(draw(0) - half), first + column(draw(0) + half), NAN);
    }
  }
  return system;
}

/// With `patch` 1, the conductivity is noise from sample to sample.
template <class Real>
System<Real> inclusions(Index n, int dimensions, Index patch = 8, int seed = 0)
{
  System<Real> system = holes<Real>(n, dimensions, seed);
  system.conductivity = sampled<Real>(system.extent,
    [&](const Place& at)
    {
      const Index number = system.extent.numberOf({ at[0] / patch, at[1] / patch, at[2] / patch });
      return noiseOf(number + (Index{ seed } << 40)) < 0.5 ? 1 : 1e6;
    });
  return system;
}

template <class Real>
System<Real> diagonals(const Extent& extent, int dimensions, int seed = 0)
{
  const int count = 2 * dimensions + 1;
  System<Real> system{ extent };
  system.field.resize(system.samples());
  system.source.resize(system.samples());
  system.coefficients.resize(system.samples() * count);
  parallelFor(system.samples(), lightGrain,
    [&](Index begin, Index end)
    {
      for (Index sample = begin; sample < end; ++sample)
      {
        const auto draw = [&](int which)
        { return noiseOf(16 * sample + which + (Index{ seed } << 40)); };
        double others = 0;
        for (int which = 0; which < count; ++which)
        {
          system.coefficients[sample * count + which] = static_cast<Real>(-draw(which));
          others += which == dimensions ? 0 : draw(which);
        }
        system.coefficients[sample * count + dimensions] = static_cast<Real>(1.01 * others + 0.01);
        system.source[sample] = static_cast<Real>(2 * draw(8) - 1);
        system.field[sample] = static_cast<Real>(draw(9));
      }
    });
  return system;
}

} // namespace halvix::test
