// SPDX-License-Identifier: BSD-3-Clause
#include "NoData.h"

#include "Update.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Parallel.h"

#include <vtkDataSetAttributes.h>

#include <atomic>
#include <iomanip>
#include <mutex>

namespace halvix::filters
{
namespace
{

bool isOneOf(double value, std::initializer_list<float> markers)
{
  return std::find(markers.begin(), markers.end(), static_cast<float>(value)) != markers.end();
}

/// Finds the array of the original input from which ParaView derived the chosen one.
ArrayChoice::Found originOf(const ArrayChoice& choice, vtkDataObject& leaf)
{
  for (const ArrayChoice& candidate : { choice, choice.withoutComponent() })
  {
    for (const bool onCells : { choice.mayBeOnCells(), !choice.mayBeOnCells() })
    {
      if (const ArrayChoice::Found found = candidate.on(onCells).findIn(leaf); found.array)
      {
        return found;
      }
    }
  }
  return {};
}

bool lacksData(vtkDataObject& leaf, const ArrayChoice::Found& found, std::optional<double> given,
  bool countsHidden)
{
  auto* const numbers = vtkDataArray::SafeDownCast(found.array);
  if (!numbers)
  {
    return false;
  }
  Held held;
  const ArrayView values = hold(viewValues(*numbers), held);
  const bool isHidden =
    (found.onCells ? hiddenCellsOf(leaf, held) : hiddenPointsOf(leaf, numbers, held)).bytes;
  return (countsHidden && isHidden) || Marker(given, values.type).findIn(values) ||
    likelyMarkerIn(values, {});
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
  std::array range{ HUGE_VAL, -HUGE_VAL };
  std::mutex mutex;
  withScalarType(values.type,
    [&](auto zero)
    {
      parallelFor(divideUp(values.size, stride), lightGrain,
        [&, typed = static_cast<const decltype(zero)*>(values.data)](Index begin, Index end)
        {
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
          const std::lock_guard lock(mutex);
          range = { std::min(range[0], low), std::max(range[1], high) };
        });
    });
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

std::optional<double> likelyMarkerIn(vtkAbstractArray* array, std::optional<Index> stride)
{
  auto* const numbers = vtkDataArray::SafeDownCast(array);
  // Reading a non-AOS array needs a copy, which is too costly for merely guessing a marker.
  if (!numbers || !numbers->HasStandardMemoryLayout())
  {
    return std::nullopt;
  }
  return likelyMarkerIn(viewValues(*numbers).view, {}, stride);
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

void avoidConvertedArray(vtkHalvixUpdate& update, ArrayChoice& choice, std::optional<double> given)
{
  bool isOnCells = false;
  bool isOnPoints = false;
  bool isDerived = false;
  for (vtkDataObject* const leaf :
    leavesOf(update.originalInput != update.input ? update.originalInput : nullptr))
  {
    const ArrayChoice::Found origin = originOf(choice, *leaf);
    const bool isWhole = choice.on(origin.onCells).findIn(*leaf).array;
    // Hidden flags still apply to a magnitude, so they matter only if the association changes.
    const bool changesAssociation = origin.onCells != choice.mayBeOnCells();
    // Extracting one component preserves markers, as long as the association stays the same.
    const bool isIntact =
      !changesAssociation && choice.description().find("_Magnitude\"") == std::string::npos;
    if (!choice.findIn(*leaf).array && !isIntact &&
      lacksData(*leaf, origin, given, changesAssociation))
    {
      (!isWhole ? isDerived : origin.onCells ? isOnCells : isOnPoints) = true;
    }
  }
  const std::vector<Index> anywhere = update.ranks.maximum({ isOnCells, isOnPoints, isDerived });
  if (anywhere[0] != anywhere[1])
  {
    update.input = update.originalInput;
    choice = choice.on(anywhere[0] > 0);
  }
  if (anywhere[2] > 0)
  {
    update.warnOnFirstRank({ text("ParaView computes the ", choice.description(),
      " from an array that has samples without data, and blends those in. Choose that array "
      "itself, "
      "or compute this one with Calculator, and give it the marker where that has it.") });
  }
}

} // namespace halvix::filters
