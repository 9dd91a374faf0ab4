// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/ReproducibleSum.h"
#include "halvix/Relaxation/Inputs.h"

#include <cmath>
#include <limits>

namespace halvix::relaxation
{

constexpr Index noSample = std::numeric_limits<Index>::max();

/// Bits that classify a sample. FindStates derives the sample's state (see Tile.h) from them.
namespace trait
{
constexpr std::uint8_t inside = 1;
constexpr std::uint8_t missing = 2;
constexpr std::uint8_t fixed = 4;
constexpr std::uint8_t border = 8;
} // namespace trait

/// A power of two that brings `magnitude` to just below 1.
inline double scaleFor(double magnitude)
{
  return magnitude > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -1000, 1023) - 1) : 1;
}

struct Range
{
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  HALVIX_PORTABLE void add(double value) { merge({ value, value }); }

  HALVIX_PORTABLE void merge(const Range& other)
  {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }

  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] double width() const { return std::max(high - low, 0.0); }
  [[nodiscard]] double magnitude() const { return std::max({ high, -low, 0.0 }); }
};

/// One component's inputs on one tile.
struct Samples
{
  Tile tile;
  Extent whole;
  Reals field;
  Reals source;
  Reals resistivity;
  const std::uint8_t* flags;

  /// The value that stands for "no data", or NaN if there is none.
  double missingValue;

  [[nodiscard]] HALVIX_PORTABLE bool has(Index at, std::uint8_t bit) const
  {
    return flags && (flags[at] & bit) != 0;
  }

  [[nodiscard]] HALVIX_PORTABLE bool isInside(Index at) const
  {
    return !has(at, flag::excluded) && !(resistivity && resistivity[at] == HUGE_VAL);
  }

  [[nodiscard]] HALVIX_PORTABLE bool isMissing(Index at) const
  {
    return std::isnan(field[at]) || field[at] == missingValue;
  }
};

/// Statistics of one component. All but `missingAnywhere` cover only the samples in the domain.
struct Survey
{
  Index known = 0;
  Index missing = 0;
  ReproducibleSum knownSum;
  Range values;
  Index missingAnywhere = 0;
  Range resistivities;
  Index infiniteValue = noSample;
  Index badConductivity = noSample;

  HALVIX_PORTABLE void merge(const Survey& other)
  {
    known += other.known;
    missing += other.missing;
    knownSum.merge(other.knownSum);
    values.merge(other.values);
    missingAnywhere += other.missingAnywhere;
    resistivities.merge(other.resistivities);
    infiniteValue = std::min(infiniteValue, other.infiniteValue);
    badConductivity = std::min(badConductivity, other.badConductivity);
  }
};

/// Launched over a tile's own samples.
struct SurveySamples
{
  using Value = Survey;
  Samples samples;

  HALVIX_PORTABLE void operator()(Index index, Survey& survey) const
  {
    const Place place = samples.tile.own.placeOf(index);
    const Index at = samples.tile.padded.numberOf(place);
    survey.missingAnywhere += samples.isMissing(at) ? 1 : 0;
    if (!samples.isInside(at))
    {
      return;
    }
    const double value = samples.field[at];
    if (samples.isMissing(at))
    {
      ++survey.missing;
    }
    else if (std::isinf(value))
    {
      survey.infiniteValue = std::min(survey.infiniteValue, samples.whole.numberOf(place));
    }
    else
    {
      ++survey.known;
      survey.knownSum.add(value);
      survey.values.add(value);
    }
    const double resistivity = samples.resistivity ? samples.resistivity[at] : 1;
    survey.resistivities.add(resistivity);
    if (std::isnan(resistivity))
    {
      survey.badConductivity = std::min(survey.badConductivity, samples.whole.numberOf(place));
    }
  }
};

/// The data that determine the solution: the ranges of fixed values and of free samples' sources.
struct PrescribedData
{
  Range values;
  Range sources;
  Index fixedSamples = 0;

  HALVIX_PORTABLE void merge(const PrescribedData& other)
  {
    values.merge(other.values);
    sources.merge(other.sources);
    fixedSamples += other.fixedSamples;
  }
};

/// Launched over a tile's own samples.
struct FindTraits
{
  using Value = PrescribedData;
  using Fixed = RelaxationParameters::Fixed;

  Samples samples;
  Fixed fixed;
  std::array<bool, 3> hasBorder;
  std::uint8_t* traits;

  HALVIX_PORTABLE void operator()(Index index, PrescribedData& prescribed) const
  {
    const Place place = samples.tile.own.placeOf(index);
    const Index at = samples.tile.padded.numberOf(place);
    bool onBorder = false;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      onBorder |=
        hasBorder[axis] && (place[axis] == 0 || place[axis] + 1 == samples.whole.size[axis]);
    }
    const bool isInside = samples.isInside(at);
    const bool isMissing = samples.isMissing(at);
    const bool isFixed = isInside && !isMissing &&
      (fixed == Fixed::Known || (fixed == Fixed::Border && onBorder) ||
        (fixed == Fixed::Mask && samples.has(at, flag::masked)));
    traits[at] = (isInside ? trait::inside : 0) | (isMissing ? trait::missing : 0) |
      (isFixed ? trait::fixed : 0) | (onBorder ? trait::border : 0);
    if (isFixed)
    {
      prescribed.values.add(samples.field[at]);
      ++prescribed.fixedSamples;
    }
    else if (isInside && samples.source && std::isfinite(samples.source[at]))
    {
      prescribed.sources.add(samples.source[at]);
    }
  }
};

/// For each kind of invalid input, the first free sample that has it, or noSample.
struct Faults
{
  Index centre = noSample;
  Index coefficient = noSample;
  Index source = noSample;

  HALVIX_PORTABLE void merge(const Faults& other)
  {
    centre = std::min(centre, other.centre);
    coefficient = std::min(coefficient, other.coefficient);
    source = std::min(source, other.source);
  }
};

/// Launched over a padded box.
struct FindStates
{
  using Value = Faults;

  Samples samples;
  Reals planeWeights;
  Reals depthWeights;
  const std::uint8_t* traits;
  std::uint8_t* states;

  [[nodiscard]] HALVIX_PORTABLE double weightOf(Index at, int direction) const
  {
    return direction < planeDirections ? planeWeights[at * planeDirections + direction]
                                       : depthWeights[2 * at + direction - planeDirections];
  }

  HALVIX_PORTABLE void operator()(Index at, Faults& faults) const
  {
    const std::uint8_t own = traits[at];
    if ((own & (trait::inside | trait::fixed)) != trait::inside)
    {
      states[at] = own & trait::fixed ? state::fixed : state::outside;
      return;
    }
    const Tile& tile = samples.tile;
    const Place place = tile.padded.placeOf(at);
    const int neighbours = tile.inner().contains(place) ? 2 * tile.dimensions : 0;
    unsigned links = 0;
    bool hasBadWeight = false;
    HALVIX_UNROLL
    for (int direction = 0; direction < directions; ++direction)
    {
      if (direction < neighbours && (traits[at + tile.step(direction)] & trait::inside))
      {
        links |= 1U << direction;
        hasBadWeight |= planeWeights && !std::isfinite(weightOf(at, direction));
      }
    }
    states[at] = links | (own & trait::missing ? state::filled : state::free);
    if (tile.own.contains(place))
    {
      const Index sample = samples.whole.numberOf(place);
      const bool hasBadSource = samples.source && !std::isfinite(samples.source[at]);
      faults.merge({ samples.has(at, flag::badCentre) ? sample : noSample,
        hasBadWeight ? sample : noSample, hasBadSource ? sample : noSample });
    }
  }
};

/// Launched over a padded box. Samples outside the domain get 0, so that sums need not skip them.
template <class Real>
struct WriteFirstGuess
{
  Reals field;
  const std::uint8_t* states;

  /// Samples whose state has all these bits start at `level`.
  std::uint8_t levelled;
  double level;
  Real* values;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    const int role = states[at] & state::role;
    const double guess = (role & levelled) == levelled ? level : field[at];
    values[at] = static_cast<Real>(role == state::outside ? 0 : guess);
  }
};

/// Launched over a tile's own samples from `first` on. Writes them without the padding.
template <class Real>
struct WriteResult
{
  Tile tile;
  Index first;
  const Real* field;
  Reals solution;
  const std::uint8_t* states;
  Real* values;
  std::uint8_t* filled;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index at = tile.padded.numberOf(tile.own.placeOf(first + index));
    values[index] = states[at] & state::free ? static_cast<Real>(solution[at]) : field[at];
    if (filled)
    {
      filled[index] = (states[at] & state::role) == state::filled ? 1 : 0;
    }
  }
};

/// Adds to each value the amount of its group: an aggregate or a region, or -1 for none.
struct AddByGroup
{
  const Local* groups;
  const double* amounts;
  double* values;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (groups[at] >= 0)
    {
      values[at] += amounts[groups[at]];
    }
  }
};

} // namespace halvix::relaxation
