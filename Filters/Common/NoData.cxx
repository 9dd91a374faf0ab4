#include "NoData.h"

#include "Update.h"

#include "halvix/Runtime/Errors.h"
#include "halvix/Runtime/Memory/HostPool.h"
#include "halvix/Runtime/Parallel.h"

#include <vtkDataSetAttributes.h>
#include <vtkStringArray.h>

#include <atomic>
#include <iomanip>

namespace halvix::filters
{
namespace
{

constexpr const char* maskedArraysName = "MaskedArrays";

bool looksLikeAMarker(double value)
{
  constexpr std::array usual{ -999.0, -9999.0, -32767.0, -32768.0, -99999.0, -999999.0 };
  return std::abs(value) >= 0.999e20 || std::find(usual.begin(), usual.end(), value) != usual.end();
}

} // namespace

void setMaskedArrays(vtkDataObject& dataset, const std::vector<std::string>& names)
{
  // The list is never empty, since some writers fail on an empty array.
  std::vector<std::string> all{ validMaskName };
  all.insert(all.end(), names.begin(), names.end());
  setFieldData<vtkStringArray, std::string>(dataset, maskedArraysName, all);
}

vtkDataArray* validMaskFor(vtkDataObject& dataset, vtkAbstractArray& array)
{
  vtkFieldData* const arrays = dataset.GetAttributesAsFieldData(vtkDataObject::POINT);
  vtkDataArray* const mask = arrays ? arrays->GetArray(validMaskName) : nullptr;
  if (!mask || mask->GetNumberOfComponents() != 1 ||
    mask->GetNumberOfTuples() < dataset.GetNumberOfElements(vtkDataObject::POINT))
  {
    return nullptr;
  }
  if (auto* const list =
        vtkStringArray::SafeDownCast(dataset.GetFieldData()->GetAbstractArray(maskedArraysName)))
  {
    const vtkStdString* const first = list->GetPointer(0);
    const std::string name = array.GetName() ? array.GetName() : "";
    return std::count(first, first + list->GetNumberOfValues(), name) > 0 ? mask : nullptr;
  }
  // A grid that Halvix 0.1 saved has no list, and its averages cannot be told from later arrays.
  const bool isOldGrid =
    dataset.GetFieldData()->HasArray("HalvixBackend") && dataset.GetFieldData()->HasArray("Radius");
  return isOldGrid ? nullptr : mask;
}

void unmask(vtkDataObject& dataset, const char* name)
{
  vtkFieldData& arrays = *dataset.GetAttributes(vtkDataObject::POINT);
  std::vector<std::string> names;
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    const std::string other = arrays.GetArrayName(index) ? arrays.GetArrayName(index) : "";
    if (validMaskFor(dataset, *arrays.GetAbstractArray(index)) && other != validMaskName &&
      other != (name ? name : ""))
    {
      names.push_back(other);
    }
  }
  if (arrays.HasArray(validMaskName))
  {
    setMaskedArrays(dataset, names);
  }
}

Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held)
{
  const Index count = dataset.GetNumberOfElements(vtkDataObject::POINT);
  const Flags hidden = unlessAllClear(
    { ghostFlagsOf(dataset, false, count, held), vtkDataSetAttributes::HIDDENPOINT }, count);
  vtkDataArray* const mask = array ? validMaskFor(dataset, *array) : nullptr;
  if (!mask || mask == array)
  {
    return hidden;
  }
  const HeldView valid = viewValues(*mask);
  auto* const flags = static_cast<std::uint8_t*>(held.emplace_back(acquireHostMemory(count)).get());
  withScalarType(valid.view.type,
    [&](auto zero)
    {
      parallelFor(count, lightGrain,
        [&, values = static_cast<const decltype(zero)*>(valid.view.data)](Index begin, Index end)
        {
          for (Index point = begin; point < end; ++point)
          {
            flags[point] = values[point] == 0 || isSet(hidden, point);
          }
        });
    });
  return unlessAllClear({ flags }, count);
}

Flags hiddenCellsOf(vtkDataObject& dataset, Held& held)
{
  const Index count = dataset.GetNumberOfElements(vtkDataObject::CELL);
  const Flags cells = unlessAllClear(
    { ghostFlagsOf(dataset, true, count, held), vtkDataSetAttributes::HIDDENCELL }, count);
  const std::optional<Extent> corners = extentOf(dataset);
  const Flags points = corners ? hiddenPointsOf(dataset, nullptr, held) : Flags{};
  if (!points.bytes)
  {
    return cells;
  }
  Extent extent = *corners;
  for (Index& size : extent.size)
  {
    size -= size > 1 ? 1 : 0;
  }
  auto* const hidden =
    static_cast<std::uint8_t*>(held.emplace_back(acquireHostMemory(count)).get());
  parallelFor(count, lightGrain,
    [&](Index begin, Index end)
    {
      for (Index cell = begin; cell < end; ++cell)
      {
        const Extent own = overlap({ { 2, 2, 2 }, extent.placeOf(cell) }, *corners);
        hidden[cell] = cells.bytes ? cells.bytes[cell] & cells.mask : 0;
        for (Index corner = 0; corner < own.samples(); ++corner)
        {
          hidden[cell] |= points.bytes[corners->numberOf(own.placeOf(corner))] & points.mask;
        }
      }
    });
  return { hidden };
}

Marker::Marker(std::optional<double> given, ScalarType type)
  : value_(given.value_or(NAN))
  // People type a huge marker, such as the least float, as they see it: with six digits.
  , slack_(std::abs(value_) >= 1e19 && std::isfinite(value_) ? 5e-6 * std::abs(value_) : 0)
{
  value_ = slack_ > 0 ? value_ : markerAsStored(value_, type);
}

std::optional<double> Marker::findIn(const ArrayView& values) const
{
  std::atomic<Index> first{ values.size };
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
              for (Index known = first;
                   index < known && !first.compare_exchange_weak(known, index);)
              {
              }
              return;
            }
          }
        });
    });
  return first < values.size ? std::optional(values.at(first)) : std::nullopt;
}

std::optional<double> likelyMarkerIn(const ArrayView& values, const Flags& hidden)
{
  // A stride that is prime seldom falls in step with the rows.
  constexpr Index mostSamples = 8 * KiB;
  constexpr Index stride = 1'000'003;
  std::vector<double> sample;
  for (Index number = 0; number < std::min(values.size, mostSamples); ++number)
  {
    const Index index = values.size > mostSamples ? number * stride % values.size : number;
    if (std::isfinite(values.at(index)) && !isSet(hidden, index))
    {
      sample.push_back(values.at(index));
    }
  }
  if (sample.empty())
  {
    return std::nullopt;
  }
  const auto [least, most] = std::minmax_element(sample.begin(), sample.end());
  for (const double extreme : { *least, *most })
  {
    std::vector<double> rest;
    if (looksLikeAMarker(extreme))
    {
      std::remove_copy(sample.begin(), sample.end(), std::back_inserter(rest), extreme);
    }
    if (rest.empty() || rest.size() + 2 > sample.size())
    {
      continue;
    }
    const auto [low, high] = std::minmax_element(rest.begin(), rest.end());
    // Data in small units is huge too, but no single value of it dwarfs the rest.
    const double leastGap = std::abs(extreme) < 1e19
      ? (*high - *low) / 2
      : 1e8 * std::max(std::abs(*low), std::abs(*high));
    if (*high > *low && std::min(std::abs(extreme - *low), std::abs(extreme - *high)) > leastGap)
    {
      return extreme;
    }
  }
  return std::nullopt;
}

std::string warningOfLikelyMarker(double marker)
{
  return text("The value ", marker,
    " repeats far from all others, and is taken as data. If it "
    "stands for no data, turn UseMissingValue on, and set MissingValue to ",
    marker, ".");
}

std::string warningOfUnmatchedMarker(double marker)
{
  return text("MissingValue is ", std::setprecision(9), marker,
    ", and no sample has that value. Correct it, or turn UseMissingValue off.");
}

void avoidConvertedArray(vtkHalvixUpdate& update, ArrayChoice& choice, bool hasMarker)
{
  bool isOnCells = false;
  bool isOnPoints = false;
  bool mayLackData = hasMarker;
  for (vtkDataObject* const leaf : leavesOf(update.originalInput))
  {
    const bool isConverted = update.originalInput != update.input && !choice.findIn(*leaf).array;
    const bool onCells = isConverted && choice.on(true).findIn(*leaf).array;
    const bool onPoints = isConverted && choice.on(false).findIn(*leaf).array;
    isOnCells = isOnCells || onCells;
    isOnPoints = isOnPoints || onPoints;
    Held held;
    mayLackData = mayLackData || (onCells && hiddenCellsOf(*leaf, held).bytes) ||
      (onPoints && hiddenPointsOf(*leaf, choice.on(false).findIn(*leaf).array, held).bytes);
  }
  const std::vector<Index> anywhere = update.ranks.maximum({ isOnCells, isOnPoints, mayLackData });
  if (anywhere[0] != anywhere[1] && anywhere[2] > 0)
  {
    update.input = update.originalInput;
    choice = choice.on(anywhere[0] > 0);
  }
}

} // namespace halvix::filters
