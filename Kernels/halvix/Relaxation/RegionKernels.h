// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Relaxation/SystemKernels.h"

/// A region is a connected component of the samples that have given traits.
namespace halvix::relaxation
{

/// The regions within a padded box, among the samples with `traits & mask == wanted`.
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

struct InitForest : Forest
{
  HALVIX_PORTABLE void operator()(Index at) const
  {
    const Index earliest = at - at % tile.padded.size[0] % run;
    Index start = at;
    while (start > earliest && isMember(start) && isMember(start - 1))
    {
      --start;
    }
    parents[at] = isMember(at) ? static_cast<Local>(start) : noComponent;
  }
};

struct UniteNeighbours : Forest
{
  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (!isMember(at))
    {
      return;
    }
    const Place place = Extent{ tile.padded.size }.placeOf(at);
    const bool followsMember = place[0] > 0 && isMember(at - 1);
    if (followsMember && place[0] % run == 0)
    {
      unite(at, at - 1);
    }
    HALVIX_UNROLL
    for (int axis = 1; axis < 3; ++axis)
    {
      // Where two runs lie side by side, only the first pair of adjacent samples unites them.
      const Index beside = at - tile.stride(axis);
      if (place[axis] > 0 && isMember(beside) && !(followsMember && isMember(beside - 1)))
      {
        unite(at, beside);
      }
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

  /// Positive, and the greater the earlier the region starts. A message names the earliest region.
  Index earliness = 0;

  /// Whether no known value is connected to a region of free samples.
  [[nodiscard]] bool isStranded() const { return !touchesFixed && missing == samples; }

  /// Whether the solution in a region of free samples is only defined up to a constant.
  [[nodiscard]] bool floats() const { return !touchesFixed && missing < samples; }

  HALVIX_PORTABLE void addTo(RegionStats& total) const
  {
    atomic::add(&total.samples, samples);
    atomic::add(&total.missing, missing);
    atomic::max(&total.touchesBorder, touchesBorder);
    atomic::max(&total.touchesFixed, touchesFixed);
    atomic::max(&total.largestValue, largestValue);
    atomic::max(&total.largestSource, largestSource);
    atomic::max(&total.last, last);
    atomic::max(&total.earliness, earliness);
  }
};

struct CountRegionStats
{
  using Totals = RegionStats;

  Samples samples;
  const std::uint8_t* traits;
  std::array<bool, 3> periodic;

  HALVIX_PORTABLE void operator()(Index at, Local /*label*/, RegionStats& stats) const
  {
    Place place = samples.tile.padded.placeOf(at);
    if (!samples.tile.own.contains(place))
    {
      return;
    }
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
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      // A periodic axis's last plane also lies before its first.
      place[axis] =
        periodic[axis] && place[axis] + 1 == samples.whole.size[axis] ? -1 : place[axis];
    }
    stats.earliness =
      std::max(stats.earliness, samples.whole.samples() - samples.whole.numberOf(place));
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

  Tile tile;
  Reals numbers;

  /// For each label: a power of two that scales the region's numbers below 1, or 0 to skip them.
  const double* scales;

  HALVIX_PORTABLE void operator()(Index at, Local label, Sums& sums) const
  {
    if (scales[label] > 0 && tile.own.contains(tile.padded.placeOf(at)))
    {
      sums.numbers.add(numbers[at] * scales[label]);
      sums.sizes.add(std::abs(numbers[at]) * scales[label]);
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
    if (labels[at] != noComponent && isExcluded[labels[at]])
    {
      traits[at] &= ~trait::inside;
    }
  }
};

struct FloatingRegion
{
  /// The sample that is held constant during the solve, or noSample if the region is not floating.
  Index pin = noSample;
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
    const FloatingRegion region =
      labels[at] != noComponent ? regions[labels[at]] : FloatingRegion{};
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

} // namespace halvix::relaxation
