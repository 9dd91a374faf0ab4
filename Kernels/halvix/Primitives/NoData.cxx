// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/NoData.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/FiniteRanges.h"
#include "halvix/Primitives/Launch.h"

#include <algorithm>
#include <atomic>
#include <iomanip>
#include <mutex>

namespace halvix
{
namespace
{

bool isOneOf(double value, std::initializer_list<float> markers)
{
  return std::find(markers.begin(), markers.end(), static_cast<float>(value)) != markers.end();
}

} // namespace

Marker::Marker(std::optional<double> given, ScalarType type)
  : value_(given.value_or(NAN))
  // Users type a huge marker, such as the lowest float, as it is displayed: with six digits.
  , tolerance_(std::abs(value_) >= 1e19 && std::isfinite(value_) ? 5e-6 * std::abs(value_) : 0)
{
  value_ = tolerance_ > 0 ? value_ : markerAsStored(value_, type);
}

std::optional<double> Marker::findIn(const ArrayView& values) const
{
  if constexpr (builtWithCuda)
  {
    if (values.location.onGpu())
    {
      const Index found = std::isnan(value_) ? values.size : findOnCuda(values, *this);
      return found < values.size ? std::optional(HostView(values.slice(found, 1)).at(0))
                                 : std::nullopt;
    }
  }
  std::atomic<Index> first{ values.size };
  std::mutex mutex;
  withScalarType(values.type,
    [&](auto zero)
    {
      parallelFor(std::isnan(value_) ? 0 : values.size, lightGrain,
        [&, typed = static_cast<const decltype(zero)*>(values.data)](Index begin, Index end)
        {
          for (Index index = begin < first ? begin : end; index < end; ++index)
          {
            if (matches(static_cast<double>(typed[index * values.stride])))
            {
              const std::lock_guard lock(mutex);
              first = std::min<Index>(first, index);
              return;
            }
          }
        });
    });
  return first < values.size ? std::optional(values.at(first)) : std::nullopt;
}

std::array<double, 2> rangeOfData(
  const ArrayView& values, const Flags& hidden, const Marker& skipped, Index stride)
{
  const bool isPlain = stride == 1 && values.stride == 1 && !hidden.bytes;
  const auto parts = withScalarType(values.type,
    [&](auto zero)
    {
      return mapRanges(divideUp(values.size, stride), finiteRangesGrain,
        [&, typed = static_cast<const decltype(zero)*>(values.data)](Index begin, Index end)
        {
          // The vectorised pass settles most stretches, and leaves the others in the cache.
          if (isPlain)
          {
            const auto ends = finiteRanges(values.slice(begin, end - begin), 1, false).components;
            if (!ends.empty() && !skipped.matches(ends[0]) && !skipped.matches(ends[1]))
            {
              return std::array{ ends[0], ends[1] };
            }
          }
          double low = HUGE_VAL;
          double high = -HUGE_VAL;
          for (Index index = begin * stride; index < end * stride; index += stride)
          {
            const auto value = static_cast<double>(typed[index * values.stride]);
            if ((value < low || value > high) && std::isfinite(value) && !skipped.matches(value) &&
              !isSet(hidden, index))
            {
              low = std::min(low, value);
              high = std::max(high, value);
            }
          }
          return std::array{ low, high };
        });
    });
  std::array range{ HUGE_VAL, -HUGE_VAL };
  for (const auto& [low, high] : parts)
  {
    range = { std::min(range[0], low), std::max(range[1], high) };
  }
  return range;
}

Index strideForMarkers(Index values, Index mostInFull)
{
  if (values <= mostInFull)
  {
    return 1;
  }
  // A prime stride seldom divides the row length, so it does not keep visiting the same columns.
  for (const Index prime : { 61, 251, 1021 })
  {
    if (values / prime < 256 * KiB)
    {
      return prime;
    }
  }
  return 4099;
}

std::optional<double> likelyMarkerIn(
  const ArrayView& values, const Flags& hidden, std::optional<Index> givenStride)
{
  const Index stride = givenStride.value_or(strideForMarkers(values.size, 16 * MiB));
  for (const double extreme : rangeOfData(values, hidden, Marker(NAN), stride))
  {
    const bool isHuge = std::abs(extreme) >= 0.999e20 && std::isfinite(extreme);
    const bool isUsual =
      isOneOf(extreme, { -999, -999.9F, -9999, -9999.9F, -99999, -999999, -32767, -32768 });
    const bool isPossible =
      isOneOf(extreme, { -99, -99.99F, 9999, 99999, 32767, 65535, -1e10F, 1e10F });
    if (!isHuge && !isUsual && !isPossible)
    {
      continue;
    }
    const auto [low, high] = rangeOfData(values, hidden, Marker(extreme), stride);
    const double gap = std::min(std::abs(extreme - low), std::abs(extreme - high));
    // Real data can be huge too, but then no single value dwarfs the rest. An array with only two
    // distinct values is taken to be a mask, unless one of them is a usual marker.
    if (low <= high &&
      (isUsual ? gap > (high - low) / 10
               : high > low && gap > (isHuge ? 1e8 * std::max(-low, high) : 2 * (high - low))))
    {
      return extreme;
    }
  }
  return std::nullopt;
}

std::string warningOfLikelyMarker(double marker)
{
  return text("The value ", marker,
    " lies far from all others, and is taken as data. If it stands for no data, turn "
    "UseMissingValue on, and set MissingValue to ",
    marker, ".");
}

std::string warningOfUnmatchedMarker(double marker)
{
  return text("MissingValue is ", std::setprecision(9), marker,
    ", and no sample has that value. Correct it, or turn UseMissingValue off.");
}

bool looksMasked(const ArrayView& values, const ArrayView& valid, bool isNamed)
{
  Index blankMargin = 0;
  double least = HUGE_VAL;
  double most = 0;
  double leastMasked = HUGE_VAL;
  double mostMasked = 0;
  const Index count = std::min(values.size, valid.size);
  for (Index point = 0; point < count; point += count / (8 * KiB) | 1)
  {
    const double size = std::abs(values.at(point));
    if (valid.at(point) == 0)
    {
      blankMargin += size > 0 ? -1 : 1;
      leastMasked = std::min(leastMasked, size);
      mostMasked = std::max(mostMasked, size);
    }
    else
    {
      least = std::min(least, size);
      most = std::max(most, size);
    }
  }
  // A filter writes 0 or NaN where it finds no value, and a later slice blends only the mask's
  // edge. An array that was passed on or recomputed has other values.
  const bool isMostlyBlank = blankMargin >= 0;
  // Point Interpolator writes its NullValue, of any size.
  const bool hasFillValue = leastMasked == mostMasked;
  // An average stays far from 0, whereas a density fades out at the mask's edge.
  const bool jumps = least > most / 10;
  return isNamed ? isMostlyBlank || hasFillValue : isMostlyBlank && jumps;
}

} // namespace halvix
