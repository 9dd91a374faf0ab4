// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Relaxation/RegionKernels.h"

#include <functional>

namespace halvix::relaxation
{

/// The connected regions of the samples with some traits, across tiles, ranks and periodic faces.
/// Each tile labels its own on its device, and the host joins those that meet in a halo. Every rank
/// has the list of all regions, and all make the same calls.
class Regions
{
public:
  /// The members are the samples with `traits & mask == wanted`.
  Regions(Tiling& tiling, const PerSubdomain<std::uint8_t>& traits, std::uint8_t mask,
    std::uint8_t wanted);

  // These give one for each region.

  /// `counterOn` gives each tile's.
  [[nodiscard]] std::vector<Census> census(const std::function<TakeCensus(int)>& counterOn) const;

  /// Each region's numbers are first multiplied by its scale, as in AddUp.
  [[nodiscard]] std::vector<Sums> sums(
    const std::function<Reals(int)>& numbersOn, const std::vector<double>& scales) const;

  [[nodiscard]] const Local* labelsOn(int tile) const
  {
    return tiling_.subdomains.address(labels_, tile);
  }

  /// Of something for each region, a table for a tile's kernels to look its labels up in.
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
  using Meeting = std::array<Index, 2>;

  template <class Counter, class Totals = typename Counter::Totals>
  std::vector<Totals> summarise(const std::function<Counter(int)>& counterOn) const;

  std::vector<Meeting> findMeetings();
  void join(const std::vector<Meeting>& meetings);

  Tiling& tiling_;
  PerSubdomain<Local> labels_;

  /// All tiles' labels are counted end to end.
  std::vector<Index> firstLabels_{ 0 };
  std::vector<Index> regionOfLabel_;
  Index count_ = 0;
};

} // namespace halvix::relaxation
