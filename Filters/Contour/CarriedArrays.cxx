// SPDX-License-Identifier: BSD-3-Clause
#include "CarriedArrays.h"

#include "../Common/Markers.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <vtkDataSet.h>
#include <vtkPointData.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace halvix::filters
{
namespace
{

// The grain is small because reading each tuple is likely a cache miss.
constexpr Index gatherGrain = 8 * KiB;

bool isCarried(vtkAbstractArray& array, const vtkAbstractArray* skipped)
{
  return &array != skipped &&
    !(array.GetName() && std::strcmp(array.GetName(), vtkDataSetAttributes::GhostArrayName()) == 0);
}

template <class T>
T interpolate(T from, T to, double weight)
{
  if constexpr (std::is_floating_point_v<T>)
  {
    const bool atAnEnd = weight == 0 || weight == 1 || from == to;
    return atAnEnd ? (weight == 1 ? to : from) : static_cast<T>(from * (1 - weight) + to * weight);
  }
  else
  {
    // Stepping up from the lower end in unsigned arithmetic is right for any 64-bit values too.
    const auto low = static_cast<std::uint64_t>(+std::min(from, to));
    const std::uint64_t span = static_cast<std::uint64_t>(+std::max(from, to)) - low;
    const double step = static_cast<double>(span) * (from < to ? weight : 1 - weight) + 0.5;
    const std::uint64_t rounded =
      low + (step < static_cast<double>(span) ? static_cast<std::uint64_t>(step) : span);
    return static_cast<T>(rounded);
  }
}

/// Returns an array of the same type as `from` with `count` tuples. Each value is `valueAt(typed,
/// tuple, component)`, where `typed` is `from` cast to its concrete class.
template <class ValueAt>
vtkSmartPointer<vtkAbstractArray> makeNumbers(
  vtkDataArray& from, Index count, Progress& progress, const ValueAt& valueAt)
{
  const int width = from.GetNumberOfComponents();
  const vtkSmartPointer<vtkDataArray> result =
    vtkDataArray::SafeDownCast(newArray(from.GetDataType()));
  result->SetNumberOfComponents(width);
  withTypedArray(from,
    [&](auto& typed)
    {
      using T = ValueOf<decltype(typed)>;
      const HostArray values{ acquireHostMemory(count * width * bytesOf<T>), scalarTypeOf<T>(),
        count * width };
      parallelFor(count, gatherGrain,
        [&, out = values.as<T>()](Index begin, Index end)
        {
          progress.advance();
          for (Index tuple = begin; tuple < end; ++tuple)
          {
            for (int component = 0; component < width; ++component)
            {
              out[tuple * width + component] = valueAt(typed, tuple, component);
            }
          }
        });
      adoptInto(*result, values);
    });
  return result;
}

vtkDataArray* asNumbers(vtkAbstractArray& array)
{
  return array.GetDataType() == VTK_BIT ? nullptr : vtkDataArray::SafeDownCast(&array);
}

/// Tuple t of the result is tuple `sourceOf(t)` of `from`.
template <class SourceOf>
vtkSmartPointer<vtkAbstractArray> pick(
  vtkAbstractArray& from, Index count, Progress& progress, const SourceOf& sourceOf)
{
  if (vtkDataArray* numbers = asNumbers(from))
  {
    return makeNumbers(*numbers, count, progress,
      [&](auto& typed, Index tuple, int component)
      { return typed.GetTypedComponent(sourceOf(tuple), component); });
  }
  auto result = vtk::TakeSmartPointer(from.NewInstance());
  result->SetNumberOfComponents(from.GetNumberOfComponents());
  result->SetNumberOfTuples(count);
  for (Index tuple = 0; tuple < count; ++tuple)
  {
    progress.advance();
    result->SetTuple(tuple, sourceOf(tuple), &from);
  }
  return result;
}

/// The weight of an edge's far end: `weight`, or 0 or 1 if only one end's value is to be used.
double farEndWeight(bool takesNear, bool takesFar, double weight)
{
  return takesNear ? 0 : takesFar ? 1 : weight;
}

/// Whether blending two values would give nonsense.
bool isTakenFromNearerEnd(vtkAbstractArray& array, vtkDataSetAttributes& all)
{
  return !asNumbers(array) || array.GetDataType() == VTK_ID_TYPE || &array == all.GetGlobalIds() ||
    &array == all.GetPedigreeIds();
}

/// Adds `make(array)` for each carried array, with that array's names and attribute roles.
template <class Make>
void carry(vtkDataSetAttributes& from, const vtkAbstractArray* skipped, vtkDataSetAttributes& to,
  const Make& make)
{
  for (int index = 0; index < from.GetNumberOfArrays(); ++index)
  {
    vtkAbstractArray& array = *from.GetAbstractArray(index);
    if (!isCarried(array, skipped))
    {
      continue;
    }
    const vtkSmartPointer<vtkAbstractArray> result = make(array);
    result->SetName(array.GetName());
    result->CopyComponentNames(&array);
    const int place = to.AddArray(result);
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      // The input's global ids are not unique in the output, so they lose that role.
      if (from.GetAbstractAttribute(role) == &array && role != vtkDataSetAttributes::GLOBALIDS)
      {
        to.SetActiveAttribute(place, role);
      }
    }
  }
}

} // namespace

void interpolatePointArrays(vtkDataSet& dataset, const vtkAbstractArray* skipped,
  std::optional<double> missingValue, const EdgeSources& sources, vtkDataSetAttributes& to,
  Progress& progress)
{
  vtkDataSetAttributes& from = *dataset.GetPointData();
  const auto end = [&](Index point, bool far)
  { return (sources.keys[point] >> 2) + (far ? sources.strides[sources.keys[point] & 3] : 0); };
  carry(from, skipped, to,
    [&](vtkAbstractArray& array)
    {
      vtkDataArray* numbers = asNumbers(array);
      if (isTakenFromNearerEnd(array, from))
      {
        return pick(array, sources.count, progress,
          [&](Index point) { return end(point, sources.weights[point] >= 0.5); });
      }
      vtkDataArray* const mask = validMaskFor(dataset, array);
      const HeldView valid = mask ? viewValues(*mask) : HeldView{};
      const Marker marker(
        missingValue, array.GetDataType() == VTK_FLOAT ? ScalarType::Float32 : ScalarType::Float64);
      return makeNumbers(*numbers, sources.count, progress,
        [&](auto& typed, Index point, int component)
        {
          const auto near = typed.GetTypedComponent(end(point, false), component);
          const auto far = typed.GetTypedComponent(end(point, true), component);
          double weight = sources.weights[point];
          if (mask)
          {
            weight = farEndWeight(
              valid.view.at(end(point, true)) == 0, valid.view.at(end(point, false)) == 0, weight);
          }
          if (missingValue && weight > 0 && weight < 1)
          {
            weight = farEndWeight(marker.matches(static_cast<double>(near)),
              marker.matches(static_cast<double>(far)), weight);
          }
          return interpolate(near, far, weight);
        });
    });
}

void copyCellArrays(vtkDataSetAttributes& from, const Index* sources, Index count,
  vtkDataSetAttributes& to, Progress& progress)
{
  carry(from, nullptr, to,
    [&](vtkAbstractArray& array)
    { return pick(array, count, progress, [&](Index cell) { return sources[cell]; }); });
}

bool hasArraysToCarry(vtkDataSetAttributes& from, const vtkAbstractArray* skipped)
{
  for (int index = 0; index < from.GetNumberOfArrays(); ++index)
  {
    if (isCarried(*from.GetAbstractArray(index), skipped))
    {
      return true;
    }
  }
  return false;
}

} // namespace halvix::filters
