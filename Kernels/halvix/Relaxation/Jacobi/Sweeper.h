// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Relaxation/Jacobi/SweepKernels.h"
#include "halvix/Relaxation/System.h"

namespace halvix::relaxation
{

/// Sweeps a field on all tiles, in rounds of as many sweeps as the halo is deep.
///
/// A round is a few passes over memory, and one halo exchange. Each pass also sweeps as much of the
/// halo as later passes will read. The last pass first sweeps the samples that other tiles need,
/// and then the interior during the exchange.
template <class Rule>
class Sweeper
{
public:
  using Real = typename Rule::Real;

  /// `rules` has one rule for each tile.
  Sweeper(const System& system, std::vector<Rule> rules)
    : system_(system)
    , tiling_(system.tiling)
    , subdomains_(system.tiling.subdomains)
    , rules_(std::move(rules))
    , current_(system.firstGuess<Real>())
    , previous_(subdomains_.allocateZeros<Real>(tiling_.paddedSizes()))
  {
  }

  /// The halos are up to date again afterwards.
  void sweep(Index count)
  {
    for (Index leftInRound = 0; count > 0;)
    {
      leftInRound = leftInRound > 0 ? leftInRound : std::min(count, tiling_.depth);
      const Index sweeps = sweepsInPass(leftInRound);
      leftInRound -= sweeps;
      count -= sweeps;
      std::swap(current_, previous_);
      if (leftInRound > 0)
      {
        sweepEach(
          sweeps, [&](const Tile& tile) { return std::vector{ withMargin(tile, leftInRound) }; });
        continue;
      }
      sweepEach(sweeps, [&](const Tile& tile) { return subtract(tile.own, interiorOf(tile)); });
      tiling_.halo.start(current_);
      sweepEach(sweeps, [&](const Tile& tile) { return subtract(interiorOf(tile), {}); });
      tiling_.halo.finish(current_);
    }
  }

  void measure(AllReduce<Measures>& total) const
  {
    for (int tile = 0; tile < subdomains_.size(); ++tile)
    {
      const Measure<Rule> kernel{ rules_[tile], tiling_.tiles[tile], system_.job.whole,
        system_.unitFor(system_.survey.values.magnitude()), subdomains_.address(current_, tile) };
      total.reduce(tile, kernel.columns().samples(), kernel);
    }
  }

  PerSubdomain<Real> takeValues() { return std::move(current_); }

private:
  static constexpr int lastAxis = Rule::dimensions - 1;

  [[nodiscard]] Index sweepsInPass(Index leftInRound) const
  {
    if (subdomains_.team().onHost())
    {
      return std::min<Index>(leftInRound, lastAxis == 1 ? mostHostSweeps : 4);
    }
    return leftInRound >= GpuPatch<Rule>::sweeps ? GpuPatch<Rule>::sweeps : 1;
  }

  static Extent withMargin(const Tile& tile, Index margin)
  {
    Extent extent = tile.own;
    for (int axis = 0; axis <= lastAxis; ++axis)
    {
      extent = extent.between(axis, tile.own.first[axis] - margin, tile.own.end(axis) + margin);
    }
    return overlap(extent, tile.inner());
  }

  /// The samples that are in no other tile's halo.
  [[nodiscard]] Extent interiorOf(const Tile& tile) const
  {
    const Job& job = system_.job;
    Extent interior = tile.own;
    for (int axis = 0; axis <= lastAxis; ++axis)
    {
      const bool below = job.periodic[axis] || tile.own.first[axis] > 0;
      const bool above = job.periodic[axis] || tile.own.end(axis) < job.whole.end(axis);
      interior = interior.between(axis, tile.own.first[axis] + (below ? tiling_.depth : 0),
        tile.own.end(axis) - (above ? tiling_.depth : 0));
    }
    return interior;
  }

  /// Long patches waste less on their margins, and short ones keep more of the device busy.
  [[nodiscard]] Place patchSize(const Tile& tile, Index sweeps) const
  {
    const Team& team = subdomains_.team();
    using Gpu = GpuPatch<Rule>;
    Place size{ Gpu::width, Gpu::height, 1 };
    Index wanted = (Gpu::isFlat ? 6 * KiB : KiB) * static_cast<Index>(team.devices().size());
    if (team.onHost())
    {
      // Cut rows evenly, since a narrow last patch would be mostly margin.
      const Index widest =
        (lastAxis == 1 ? 2 : 1) * (storesTerms<Rule> ? 1 : 2) * KiB / bytesOf<Real>;
      size = { divideUp(tile.own.size[0], divideUp(tile.own.size[0], widest)),
        needsOnlyState<Rule> ? 32 : 16, 1 };
      wanted = Index{ 4 } * hostThreads();
    }
    // A GPU runs all its tiles concurrently.
    const Index alongside = team.onHost() ? 1 : subdomains_.size();
    const Index inALayer = divideUp(tile.own.size[0], size[0]) *
      (lastAxis == 1 ? 1 : divideUp(tile.own.size[1], size[1]));
    size[lastAxis] =
      std::clamp(tile.own.size[lastAxis] * inALayer * alongside / wanted, 4 * sweeps, Index{ 256 });
    return size;
  }

  template <class Boxes>
  void sweepEach(Index sweeps, const Boxes& boxesOf) const
  {
    for (int index = 0; index < subdomains_.size(); ++index)
    {
      const Tile& tile = tiling_.tiles[index];
      const Patches patches(tile, boxesOf(tile), patchSize(tile, sweeps));
      launch(subdomains_[index], patches.count(),
        Sweep<Rule>{ rules_[index], tile, patches, static_cast<int>(sweeps),
          subdomains_.address(previous_, index), subdomains_.address(current_, index) });
    }
  }

  const System& system_;
  Tiling& tiling_;
  const Subdomains& subdomains_;
  std::vector<Rule> rules_;
  PerSubdomain<Real> current_;
  PerSubdomain<Real> previous_;
};

} // namespace halvix::relaxation
