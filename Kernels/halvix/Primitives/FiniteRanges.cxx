// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/FiniteRanges.h"

#include "halvix/Device/Host/VectorIsa.h"
#include "halvix/Device/Parallel.h"

#include <algorithm>
#include <cmath>

namespace halvix
{
namespace
{

/// The minimum and the maximum of each component.
struct Extremes
{
  std::vector<double> ranges;
  bool areFinite = true;

  void include(Index component, double low, double high)
  {
    if (static_cast<Index>(ranges.size()) == 2 * component)
    {
      ranges.push_back(low);
      ranges.push_back(high);
    }
    ranges[2 * component] = std::min(ranges[2 * component], low);
    ranges[2 * component + 1] = std::max(ranges[2 * component + 1], high);
  }

  void merge(const Extremes& other)
  {
    for (Index component = 0; 2 * component < static_cast<Index>(other.ranges.size()); ++component)
    {
      include(component, other.ranges[2 * component], other.ranges[2 * component + 1]);
    }
    areFinite = areFinite && other.areFinite;
  }
};

/// Keeps separate extremes for each value in a row of 64 tuples, so that the loop vectorises.
template <class T>
Extremes extremesOf(const T* values, Index tuples, Index width)
{
  const Index count = tuples * width;
  const Index lanes = std::min(count, 64 * width);
  std::vector<T> lows(values, values + lanes);
  std::vector<T> highs = lows;
  std::vector<T> zerosIfFinite(lanes);
  for (Index first = 0; first < count; first += lanes)
  {
    T* const low = lows.data();
    T* const high = highs.data();
    T* const zero = zerosIfFinite.data();
    const Index end = std::min(lanes, count - first);
    HALVIX_INDEPENDENT
    for (Index lane = 0; lane < end; ++lane)
    {
      const T value = values[first + lane];
      low[lane] = value < low[lane] ? value : low[lane];
      high[lane] = value > high[lane] ? value : high[lane];
      zero[lane] += value * T{};
    }
  }
  Extremes found;
  for (Index component = 0; component < width; ++component)
  {
    T low = lows[component];
    T high = highs[component];
    for (Index lane = component; lane < lanes; lane += width)
    {
      low = std::min(low, lows[lane]);
      high = std::max(high, highs[lane]);
      found.areFinite = found.areFinite && zerosIfFinite[lane] == 0;
    }
    found.include(component, static_cast<double>(low), static_cast<double>(high));
  }
  return found;
}

/// Of the tuples' squared lengths. The loop vectorises if Width is a constant.
template <class T, class Width>
Extremes extremesOfSquares(const T* values, Index tuples, Width width)
{
  constexpr Index block = 4 * KiB;
  std::array<double, block> squares; // NOLINT: only what is written is read.
  Extremes found;
  for (Index first = 0; first < tuples; first += block)
  {
    const Index count = std::min(block, tuples - first);
    for (Index tuple = 0; tuple < count; ++tuple)
    {
      double sum = 0;
      for (int component = 0; component < width; ++component)
      {
        const auto value = static_cast<double>(values[(first + tuple) * width + component]);
        sum += value * value;
      }
      squares[tuple] = sum;
    }
    found.merge(extremesOf(squares.data(), count, 1));
  }
  return found;
}

} // namespace

FiniteRanges finiteRanges(const ArrayView& values, int width, bool withLengths)
{
  const VectorIsa isa = chooseVectorIsa();
  const auto parts = mapRanges(values.size / width, finiteRangesGrain,
    [&](Index begin, Index end)
    {
      std::pair<Extremes, Extremes> part;
      withScalarType(values.type,
        [&](auto zero)
        {
          const auto* const first = static_cast<const decltype(zero)*>(values.data) + begin * width;
          const Index tuples = end - begin;
          const auto scan = [&]
          {
            part = { extremesOf(first, tuples, width),
              !withLengths   ? Extremes{}
                : width == 3 ? extremesOfSquares(first, tuples, std::integral_constant<int, 3>())
                             : extremesOfSquares(first, tuples, width) };
          };
          if constexpr (std::is_floating_point_v<decltype(zero)>)
          {
            runWith(isa, scan);
          }
          else
          {
            scan();
          }
        });
      return part;
    });
  Extremes components;
  Extremes squares;
  for (const auto& [ofComponents, ofSquares] : parts)
  {
    components.merge(ofComponents);
    squares.merge(ofSquares);
  }
  FiniteRanges ranges;
  if (components.areFinite)
  {
    ranges.components = components.ranges;
  }
  if (!squares.ranges.empty() && squares.areFinite)
  {
    ranges.lengths = { std::sqrt(squares.ranges[0]), std::sqrt(squares.ranges[1]) };
  }
  return ranges;
}

} // namespace halvix
