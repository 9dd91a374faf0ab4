// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"
#include "halvix/Particles/Particles.h"

#include <cmath>
#include <random>
#include <vector>

/// Generated particles, for the tests and the benchmarks.
namespace halvix::test
{

constexpr Box unitCube{ { 0, 0, 0 }, { 1, 1, 1 } };

/// Particles with a velocity, a mass, and an id that tells them apart.
template <class Real>
struct Swarm
{
  enum Property
  {
    Velocity,
    Mass,
    Id
  };

  int dimensions = 3;
  std::vector<Real> positions;
  std::vector<float> velocities;
  std::vector<float> masses;
  std::vector<Index> ids;

  [[nodiscard]] Index size() const { return static_cast<Index>(ids.size()); }

  [[nodiscard]] ParticleLayout layout() const
  {
    return { dimensions, scalarTypeOf<Real>(),
      { { ScalarType::Float32, 3 }, { ScalarType::Float32, 1 }, { ScalarType::Int64, 1 } } };
  }

  [[nodiscard]] ParticleSource source(Index first, Index end) const
  {
    const Index count = end - first;
    return { count, ArrayView::of(positions.data() + first * dimensions, count * dimensions),
      { ArrayView::of(velocities.data() + 3 * first, 3 * count),
        ArrayView::of(masses.data() + first, count), ArrayView::of(ids.data() + first, count) },
      {} };
  }

  [[nodiscard]] ParticleSource source() const { return source(0, size()); }
};

/// `coordinate(random, particle, axis)` is called for the axes of each particle in turn.
template <class Real, class Coordinate>
Swarm<Real> swarmOf(Index count, int dimensions, unsigned seed, const Coordinate& coordinate)
{
  Swarm<Real> swarm{ dimensions, std::vector<Real>(count * dimensions),
    std::vector<float>(3 * count), std::vector<float>(count), std::vector<Index>(count) };
  parallelFor(count, lightGrain,
    [&](Index begin, Index end)
    {
      std::mt19937_64 random(Index{ seed } << 40 | begin);
      std::uniform_real_distribution<float> unit;
      for (Index particle = begin; particle < end; ++particle)
      {
        for (int axis = 0; axis < dimensions; ++axis)
        {
          swarm.positions[particle * dimensions + axis] =
            static_cast<Real>(coordinate(random, particle, axis));
        }
        std::generate_n(&swarm.velocities[3 * particle], 3, [&] { return 2 * unit(random) - 1; });
        swarm.masses[particle] = 0.5F + unit(random);
        swarm.ids[particle] = particle;
      }
    });
  return swarm;
}

template <class Real>
Swarm<Real> uniformSwarm(Index count, unsigned seed, const Box& box = unitCube, int dimensions = 3)
{
  return swarmOf<Real>(count, dimensions, seed,
    [&](std::mt19937_64& random, Index /*particle*/, int axis)
    { return std::uniform_real_distribution(box.low[axis], box.high[axis])(random); });
}

/// 100 Gaussian clumps of equal count in the unit cube, with widths from 1e-5 to 0.1.
template <class Real>
Swarm<Real> clusteredSwarm(Index count, unsigned seed)
{
  constexpr Index clumps = 100;
  const std::vector<double> shapes = uniformSwarm<double>(2 * clumps, seed + 1).positions;
  return swarmOf<Real>(count, 3, seed,
    [&](std::mt19937_64& random, Index particle, int axis)
    {
      const double* const shape = &shapes[particle % clumps * 6];
      return std::normal_distribution(shape[axis], std::pow(10.0, -1 - 4 * shape[3]))(random);
    });
}

} // namespace halvix::test
