#pragma once

#include "halvix/Relaxation/SystemKernels.h"
#include "halvix/Runtime/Atomics.h"

namespace halvix::relaxation
{

/// A union-find forest over a padded box, which threads link without locks (Jaiganesh and
/// Burtscher, 2018). A parent never comes after its child, so each region ends with its first
/// sample as its root, whatever the timing.
struct Forest
{
  /// Runs along a row are linked at the start, up to this length.
  static constexpr int run = 32;

  Tile tile;
  const std::uint8_t* traits;
  std::uint8_t mask;
  std::uint8_t wanted;
  Local* parents;

  [[nodiscard]] HALVIX_PORTABLE bool isMember(Index at) const
  {
    return (traits[at] & mask) == wanted;
  }

  [[nodiscard]] HALVIX_PORTABLE Local rootOf(Local at) const
  {
    for (Local parent = atomic::load(parents + at); parent != at;)
    {
      const Local grandparent = atomic::load(parents + parent);
      if (grandparent != parent)
      {
        atomic::store(parents + at, grandparent);
      }
      at = parent;
      parent = grandparent;
    }
    return at;
  }

  HALVIX_PORTABLE void unite(Local one, Local other) const
  {
    for (one = rootOf(one), other = rootOf(other); one != other;)
    {
      const Local later = std::max(one, other);
      one = std::min(one, other);
      const Local parent = atomic::compareAndSwap(parents + later, later, one);
      other = parent == later ? one : parent;
    }
  }
};

struct PlantForest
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

struct GrowForest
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
      // Where two runs lie side by side, their first samples make the link.
      const Index beside = at - forest.tile.stride(axis);
      if (place[axis] > 0 && forest.isMember(beside) &&
        !(followsMember && forest.isMember(beside - 1)))
      {
        forest.unite(at, beside);
      }
    }
  }
};

/// Has one index more than the box, so that a scan of `isRoot` ends with the count.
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

/// `labels` holds the roots' numbers, and gets those of all other samples: -1 for no member.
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

/// A sum of numbers between -1 and 1 to 60 binary places, in integers, which add in any order.
struct FixedSum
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

  [[nodiscard]] double value() const
  {
    return (static_cast<double>(high) + static_cast<double>(low) / radix) / radix;
  }
};

/// What a region's fate depends on.
struct Tally
{
  Index samples = 0;
  Index missing = 0;
  Index onBorder = 0;
  Index besideFixed = 0;
  FixedSum values;
  FixedSum sources;
  FixedSum sourceSizes;

  /// The number of its last sample in the whole.
  Index last = 0;

  HALVIX_PORTABLE void addTo(Tally& total) const
  {
    const auto add = [](Index& to, Index term)
    {
      if (term != 0)
      {
        atomic::add(&to, term);
      }
    };
    const auto addSum = [&](FixedSum& to, const FixedSum& term)
    {
      add(to.high, term.high);
      add(to.low, term.low);
    };
    add(total.samples, samples);
    add(total.missing, missing);
    add(total.onBorder, onBorder);
    add(total.besideFixed, besideFixed);
    addSum(total.values, values);
    addSum(total.sources, sources);
    addSum(total.sourceSizes, sourceSizes);
    atomic::raise(&total.last, last);
  }
};

/// Numbers to tally, and a power of two that brings them below 1.
struct Scaled
{
  Reals numbers;
  double scale = 1;
};

/// Over stretches of a tile's own samples. A stretch adds to a region's tally once for each run.
struct TallyRegions
{
  static constexpr Index stretch = 128;

  Tile tile;
  Extent whole;
  const std::uint8_t* traits;
  Scaled values;
  Scaled sources;
  const Local* labels = nullptr;
  Tally* tallies = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Local region = -1;
    Tally run;
    for (Index own = index * stretch; own < std::min((index + 1) * stretch, tile.own.samples());
         ++own)
    {
      const Place place = tile.own.placeOf(own);
      const Index at = tile.padded.numberOf(place);
      if (labels[at] < 0)
      {
        continue;
      }
      if (labels[at] != region && region >= 0)
      {
        run.addTo(tallies[region]);
        run = {};
      }
      region = labels[at];
      run.last = whole.numberOf(place);
      count(at, run);
    }
    if (region >= 0)
    {
      run.addTo(tallies[region]);
    }
  }

  HALVIX_PORTABLE void count(Index at, Tally& tally) const
  {
    ++tally.samples;
    if (traits)
    {
      tally.missing += traits[at] & trait::missing ? 1 : 0;
      tally.onBorder += traits[at] & trait::border ? 1 : 0;
      for (int direction = 0; direction < 2 * tile.dimensions; ++direction)
      {
        tally.besideFixed += traits[at + tile.step(direction)] & trait::fixed ? 1 : 0;
      }
    }
    if (values.numbers && !(traits && (traits[at] & trait::missing)))
    {
      tally.values.add(values.numbers[at] * values.scale);
    }
    if (sources.numbers && std::isfinite(sources.numbers[at]))
    {
      tally.sources.add(sources.numbers[at] * sources.scale);
      tally.sourceSizes.add(std::abs(sources.numbers[at]) * sources.scale);
    }
  }
};

/// Over a padded box: takes regions out of the domain.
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

/// A region with no fixed sample, whose solution is only defined up to a constant.
struct Floating
{
  /// The sample that is held while it is solved, or none for a region that does not float.
  Index pin = noSample;
  double mean = 0;
  double meanSource = 0;
};

/// Over a padded box: starts floating regions level, balances their source, and pins them.
struct PinRegions
{
  Tile tile;
  Extent whole;
  const Local* labels;
  const Floating* regions;
  Reals source;
  double* balancedSource;
  std::uint8_t* states;
  double* values;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    const Floating region = labels[at] >= 0 ? regions[labels[at]] : Floating{};
    if (source)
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
