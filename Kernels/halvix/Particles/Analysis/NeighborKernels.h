// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Spline.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Spatial/Within.h"

namespace halvix::particles
{

/// For each site: sums over the points within a radius. The sums are of integers, so their order
/// does not matter. Each backend has its own loop, with its own copy of a short histogram.
template <class Real>
struct SumNeighbors
{
  static constexpr int mostCopiedBins = 2048;
  static constexpr double fixedUnit = 0x1p31;

  spatial::SearchTrees<Real> trees;
  spatial::Balls<Real> balls;
  Index* counts;
  double factor;
  void* densities;
  bool inDouble;

  /// The first bin also counts each point with itself.
  int bins;
  Index* pairs;

  /// An estimate, for the size of a host's task.
  double neighbors;
  Index firstSite = 0;

  /// In fixed point. Only doubles have digits for the second word.
  struct Sums
  {
    Index copies;
    Index count = 0;
    std::uint64_t whole = 0;
    std::uint64_t rest = 0;
  };

  /// `addPairs(bin, count)` adds to the histogram.
  template <class Arithmetic, class AddPairs>
  HALVIX_PORTABLE void add(Sums& sums, const spatial::Ball<Arithmetic>& ball,
    const spatial::Site<Real>& other, Arithmetic squared, const AddPairs& addPairs) const
  {
    const auto copies = static_cast<std::uint32_t>(other.tag);
    const Arithmetic weight =
      std::max<Arithmetic>(spline(squared), 0) * static_cast<Arithmetic>(fixedUnit);
    const auto whole = static_cast<std::uint32_t>(weight);
    sums.count += copies;
    sums.whole += std::uint64_t{ copies } * whole;
    if constexpr (std::is_same_v<Real, double>)
    {
      sums.rest +=
        std::uint64_t{ copies } * static_cast<std::uint32_t>((weight - whole) * fixedUnit);
    }
    if (bins > 0)
    {
      const Arithmetic place = std::sqrt(squared) * static_cast<Arithmetic>(bins);
      const auto below = static_cast<int>(place * (1 - ball.doubt));
      const int bin = below == static_cast<int>(place * (1 + ball.doubt))
        ? below
        : static_cast<int>(std::sqrt(ball.exactSquareTo(other)) * bins / ball.radius);
      addPairs(std::min(bin, bins - 1), sums.copies * copies);
    }
  }

  template <class Arithmetic, class AddPairs>
  HALVIX_PORTABLE void addAll(
    Sums& sums, const spatial::Ball<Arithmetic>& ball, const AddPairs& addPairs) const
  {
    for (int side = 0; side < 2; ++side)
    {
      ball.search(side == 0 ? trees.own : trees.ghosts,
        [&](Local /*index*/, const spatial::Site<Real>& other, Arithmetic squared)
        { add(sums, ball, other, squared, addPairs); });
    }
  }

  /// Adds the shifted images, and stores the sums.
  template <class AddPairs>
  HALVIX_PORTABLE void finish(Index site, Sums& sums, const AddPairs& addPairs) const
  {
    balls.forEachShifted(trees.own.sites[site],
      [&](const spatial::Ball<double>& ball) { addAll(sums, ball, addPairs); });
    counts[site] = sums.count - 1;
    const double density =
      (static_cast<double>(sums.whole) + static_cast<double>(sums.rest) / fixedUnit) / fixedUnit *
      factor;
    if (inDouble)
    {
      static_cast<double*>(densities)[site] = density;
    }
    else
    {
      static_cast<float*>(densities)[site] = static_cast<float>(density);
    }
  }
};

} // namespace halvix::particles
