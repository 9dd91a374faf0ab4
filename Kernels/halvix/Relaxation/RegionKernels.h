// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/UnionFind.h"
#include "halvix/Relaxation/SystemKernels.h"

namespace halvix::relaxation
{

/// The connected regions of a padded box, among the samples whose traits match.
struct Forest : UnionFind
{
  /// InitForest links consecutive members of a row, in runs of up to this length.
  static constexpr int run = 32;

  Tile tile;
  const std::uint8_t* traits;
  std::uint8_t mask;
  std::uint8_t wanted;

  [[nodiscard]] HALVIX_PORTABLE bool isMember(Index at) const
  {
    return (traits[at] & mask) == wanted;
  }
};

struct InitForest
{
  Forest forest;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    const Index earliest = at - at % forest.tile.padded.size[0] % Forest::run;
    Index start = at;
    while (start > earliest && forest.isMember(start) && forest.isMember(start - 1))
    {
      --start;
    }
    forest.parents[at] = static_cast<Local>(start);
  }
};

struct UniteNeighbours
{
  Forest forest;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (!forest.isMember(at))
    {
      return;
    }
    const Place place = Extent{ forest.tile.padded.size }.placeOf(at);
    const bool followsMember = place[0] > 0 && forest.isMember(at - 1);
    if (followsMember && place[0] % Forest::run == 0)
    {
      forest.unite(at, at - 1);
    }
    HALVIX_UNROLL
    for (int axis = 1; axis < 3; ++axis)
    {
      // Where two runs lie side by side, only the first pair of adjacent samples unites them.
      const Index beside = at - forest.tile.stride(axis);
      if (place[axis] > 0 && forest.isMember(beside) &&
        !(followsMember && forest.isMember(beside - 1)))
      {
        forest.unite(at, beside);
      }
    }
  }
};

/// Launched over a padded box plus one index, so that a scan of `isRoot` ends with the root count.
struct MarkRoots
{
  Forest forest;
  Local* isRoot;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    isRoot[at] =
      at < forest.tile.padded.samples() && forest.isMember(at) && forest.parents[at] == at;
  }
};

/// Copies each root's label to the rest of its region. Samples that are not members get -1.
struct LabelRegions
{
  Forest forest;
  Local* labels;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (!forest.isMember(at))
    {
      labels[at] = -1;
    }
    else if (const Local root = forest.rootOf(at); root != at)
    {
      labels[at] = labels[root];
    }
  }
};

/// The statistics that decide whether a region is solved, excluded or pinned. All are integers, so
/// the order of the atomic updates does not matter.
struct RegionStats
{
  Index samples = 0;
  Index missing = 0;

  /// 1 or 0.
  Index touchesBorder = 0;
  Index touchesFixed = 0;

  /// The largest absolute values, as the bits of doubles, which compare as the values do.
  Index largestValue = 0;
  Index largestSource = 0;

  /// The linear index of the region's last sample in the whole extent.
  Index last = 0;

  HALVIX_PORTABLE void addTo(RegionStats& total) const
  {
    atomic::add(&total.samples, samples);
    atomic::add(&total.missing, missing);
    atomic::max(&total.touchesBorder, touchesBorder);
    atomic::max(&total.touchesFixed, touchesFixed);
    atomic::max(&total.largestValue, largestValue);
    atomic::max(&total.largestSource, largestSource);
    atomic::max(&total.last, last);
  }
};

struct CountRegionStats
{
  using Totals = RegionStats;

  Samples samples;
  const std::uint8_t* traits;

  HALVIX_PORTABLE void count(
    const Place& place, Index at, Local /*label*/, RegionStats& stats) const
  {
    const auto raise = [](Index& largest, double value) {
      largest =
        std::max<Index>(largest, std::isfinite(value) ? bitsOf<double>(std::abs(value)) : 0);
    };
    const bool isMissing = traits[at] & trait::missing;
    ++stats.samples;
    stats.missing += isMissing ? 1 : 0;
    stats.touchesBorder |= traits[at] & trait::border ? 1 : 0;
    for (int direction = 0; direction < 2 * samples.tile.dimensions; ++direction)
    {
      stats.touchesFixed |= traits[at + samples.tile.step(direction)] & trait::fixed ? 1 : 0;
    }
    raise(stats.largestValue, isMissing ? 0 : samples.field[at]);
    raise(stats.largestSource, samples.source ? samples.source[at] : 0);
    stats.last = samples.whole.numberOf(place);
  }
};

/// A sum of numbers between -1 and 1, to 60 binary places.
struct FixedPointSum
{
  static constexpr double radix = 1 << 30;

  Index high = 0;
  Index low = 0;

  HALVIX_PORTABLE void add(double term)
  {
    const auto whole = static_cast<Index>(term * radix);
    high += whole;
    low += static_cast<Index>((term * radix - static_cast<double>(whole)) * radix);
  }

  HALVIX_PORTABLE void addTo(FixedPointSum& total) const
  {
    atomic::add(&total.high, high);
    atomic::add(&total.low, low);
  }

  [[nodiscard]] double value() const
  {
    return (static_cast<double>(high) + static_cast<double>(low) / radix) / radix;
  }
};

struct Sums
{
  FixedPointSum numbers;
  FixedPointSum sizes;

  HALVIX_PORTABLE void addTo(Sums& total) const
  {
    numbers.addTo(total.numbers);
    sizes.addTo(total.sizes);
  }
};

struct SumValues
{
  using Totals = Sums;

  Reals numbers;

  /// For each label: a power of two that scales the region's numbers below 1, or 0 to skip them.
  const double* scales;

  HALVIX_PORTABLE void count(const Place& /*place*/, Index at, Local label, Sums& sums) const
  {
    if (scales[label] > 0)
    {
      sums.numbers.add(numbers[at] * scales[label]);
      sums.sizes.add(std::abs(numbers[at]) * scales[label]);
    }
  }
};

/// Launched over chunks of a tile's own samples. To save atomic operations, a thread updates a
/// region's totals once for each run of samples with the same label.
template <class Counter>
struct SummariseRegions
{
  static constexpr Index chunkSize = 128;

  Counter counter;
  Tile tile;
  const Local* labels;
  typename Counter::Totals* totals;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Local label = -1;
    typename Counter::Totals run;
    for (Index own = index * chunkSize; own < std::min((index + 1) * chunkSize, tile.own.samples());
         ++own)
    {
      const Place place = tile.own.placeOf(own);
      const Index at = tile.padded.numberOf(place);
      if (labels[at] < 0)
      {
        continue;
      }
      if (labels[at] != label && label >= 0)
      {
        run.addTo(totals[label]);
        run = {};
      }
      label = labels[at];
      counter.count(place, at, label, run);
    }
    if (label >= 0)
    {
      run.addTo(totals[label]);
    }
  }
};

/// Launched over a padded box. Removes regions from the domain.
struct ExcludeRegions
{
  const Local* labels;
  const std::uint8_t* isExcluded;
  std::uint8_t* traits;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (labels[at] >= 0 && isExcluded[labels[at]])
    {
      traits[at] &= ~trait::inside;
    }
  }
};

/// A floating region touches no fixed sample, so its solution is only defined up to a constant.
struct FloatingRegion
{
  /// The sample that is held constant during the solve, or noSample if the region is not floating.
  Index pin = noSample;
  Index samples = 0;
  double mean = 0;
  double meanSource = 0;
};

/// Launched over a padded box. Sets each floating region to its mean value, subtracts the mean from
/// its source, and turns its pinned sample into a constant by clearing that sample's links.
struct PinRegions
{
  Tile tile;
  Extent whole;
  const Local* labels;
  const FloatingRegion* regions;
  Reals source;
  double* balancedSource;
  std::uint8_t* states;
  double* values;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    const FloatingRegion region = labels[at] >= 0 ? regions[labels[at]] : FloatingRegion{};
    if (balancedSource)
    {
      balancedSource[at] = source[at] - region.meanSource;
    }
    if (region.pin != noSample)
    {
      values[at] = region.mean;
      const Place place = tile.padded.placeOf(at);
      if (tile.own.contains(place) && whole.numberOf(place) == region.pin)
      {
        states[at] &= ~state::links;
      }
    }
  }
};

struct ShiftRegions
{
  const Local* labels;
  const double* shifts;
  double* values;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (labels[at] >= 0)
    {
      values[at] += shifts[labels[at]];
    }
  }
};

} // namespace halvix::relaxation
