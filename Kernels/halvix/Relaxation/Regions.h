// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Relaxation/RegionKernels.h"

#include <functional>

namespace halvix::relaxation
{

/// The connected components of the samples with given traits, across tiles, ranks and periodic
/// faces. Each tile is labelled on its device, and the host merges the labels that meet in a halo.
/// Every rank has the list of all regions, and all ranks make the same calls.
class Regions
{
public:
  /// The members are the samples with `traits & mask == wanted`.
  Regions(Tiling& tiling, const PerSubdomain<std::uint8_t>& traits, std::uint8_t mask,
    std::uint8_t wanted);

  // These two functions return one element for each region.

  /// `counterOn(tile)` returns the functor that counts that tile's samples.
  [[nodiscard]] std::vector<RegionStats> stats(
    const std::function<CountRegionStats(int)>& counterOn) const;

  /// Each region's numbers are first multiplied by its scale, as in SumValues.
  [[nodiscard]] std::vector<Sums> sums(
    const std::function<Reals(int)>& numbersOn, const std::vector<double>& scales) const;

  [[nodiscard]] const Local* labelsOn(int tile) const
  {
    return tiling_.subdomains.address(labels_, tile);
  }

  /// Turns one value for each region into a device table that is indexed by a tile's labels.
  template <class T>
  [[nodiscard]] Buffer<T> tableOn(int tile, const std::vector<T>& byRegion) const
  {
    const int number = tiling_.subdomains.numberOf(tile);
    std::vector<T> byLabel;
    for (Index label = firstLabels_[number]; label < firstLabels_[number + 1]; ++label)
    {
      byLabel.push_back(byRegion[regionOfLabel_[label]]);
    }
    return tiling_.subdomains[tile].copyOf(byLabel);
  }

private:
  using Equivalence = std::array<Index, 2>;

  template <class Counter, class Totals = typename Counter::Totals>
  std::vector<Totals> summarise(const std::function<Counter(int)>& counterOn) const;

  std::vector<Equivalence> findEquivalences();
  void join(const std::vector<Equivalence>& equivalences);

  Tiling& tiling_;
  PerSubdomain<Local> labels_;

  /// Labels are numbered consecutively across all ranks' tiles. This has each tile's first number.
  std::vector<Index> firstLabels_{ 0 };
  std::vector<Index> regionOfLabel_;
  Index count_ = 0;
};

} // namespace halvix::relaxation
