// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"

#include <array>
#include <cmath>
#include <random>
#include <vector>

/// Generated point clouds, for the tests and the benchmarks.
namespace halvix::test
{

template <class Real>
using Scan = std::vector<std::array<Real, 3>>;

/// `position(random, index)` gives each point.
template <class Real, class Position>
Scan<Real> scanOf(Index count, unsigned seed, const Position& position)
{
  Scan<Real> scan(count);
  parallelFor(count, lightGrain,
    [&](Index begin, Index end)
    {
      std::mt19937_64 random(Index{ seed } << 40 | begin);
      for (Index index = begin; index < end; ++index)
      {
        const std::array<double, 3> point = position(random, index);
        std::copy(point.begin(), point.end(), scan[index].begin());
      }
    });
  return scan;
}

inline std::array<double, 3> normalVector(std::mt19937_64& random)
{
  std::normal_distribution<double> normal;
  return { normal(random), normal(random), normal(random) };
}

/// In random order on the unit sphere, with Gaussian noise along the radius.
template <class Real>
Scan<Real> sphereScan(Index count, double noise, unsigned seed)
{
  return scanOf<Real>(count, seed,
    [&](std::mt19937_64& random, Index /*index*/)
    {
      const auto [x, y, z] = normalVector(random);
      const double scale = (1 + noise * std::normal_distribution()(random)) / std::hypot(x, y, z);
      return std::array{ scale * x, scale * y, scale * z };
    });
}

/// With noise of half the mean spacing.
template <class Real>
Scan<Real> sphereScan(Index count, unsigned seed = 1)
{
  return sphereScan<Real>(count, std::sqrt(M_PI / static_cast<double>(count)), seed);
}

template <class Real>
Scan<Real> cubeScan(Index count, double side, unsigned seed)
{
  return scanOf<Real>(count, seed,
    [&](std::mt19937_64& random, Index /*index*/)
    {
      std::uniform_real_distribution<double> along(0, side);
      return std::array{ along(random), along(random), along(random) };
    });
}

/// 100 Gaussian clumps of equal count in the unit cube, with widths from 1e-5 to 0.1.
template <class Real>
Scan<Real> clusterScan(Index count, unsigned seed = 1)
{
  constexpr Index clumps = 100;
  const Scan<double> shapes = cubeScan<double>(2 * clumps, 1, seed + 1);
  return scanOf<Real>(count, seed,
    [&](std::mt19937_64& random, Index index)
    {
      const auto [x, y, z] = normalVector(random);
      const std::array<double, 3>& centre = shapes[index % clumps];
      const double width = std::pow(10.0, -1 - 4 * shapes[clumps + index % clumps][0]);
      return std::array{ centre[0] + width * x, centre[1] + width * y, centre[2] + width * z };
    });
}

/// Whole coordinates, so that distances tie.
template <class Real>
Scan<Real> latticeScan(Index columns, Index rows, Index layers)
{
  return scanOf<Real>(columns * rows * layers, 0,
    [&](std::mt19937_64& /*random*/, Index index)
    {
      const std::array<Index, 3> place{ index % columns - 3, index / columns % rows - 2,
        index / columns / rows };
      return std::array{ static_cast<double>(place[0]), static_cast<double>(place[1]),
        static_cast<double>(place[2]) };
    });
}

} // namespace halvix::test
