// SPDX-License-Identifier: BSD-3-Clause
#include "Outputs.h"

#include "Arrays.h"
#include "Leaves.h"

#include "halvix/Device/Parallel.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkPointSet.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

namespace halvix::filters
{
namespace
{

/// Accumulates the minimum and the maximum of each component. Several threads may call add().
class Extremes
{
public:
  explicit Extremes(int width)
  {
    for (int component = 0; component < width; ++component)
    {
      ranges.insert(ranges.end(), { HUGE_VAL, -HUGE_VAL });
    }
  }

  /// Keeps separate extremes for each value in a row of 64 tuples, so that the loop vectorises.
  template <class T>
  void add(const T* values, Index count)
  {
    const auto width = static_cast<Index>(ranges.size() / 2);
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
    const std::lock_guard lock(mutex_);
    for (Index lane = 0; lane < lanes; ++lane)
    {
      double* const range = &ranges[lane % width * 2];
      range[0] = std::min(range[0], static_cast<double>(lows[lane]));
      range[1] = std::max(range[1], static_cast<double>(highs[lane]));
      areFinite = areFinite && zerosIfFinite[lane] == 0;
    }
  }

  std::vector<double> ranges;
  bool areFinite = true;

private:
  std::mutex mutex_;
};

template <class T>
std::vector<double> squaredLengths(const T* values, Index tuples, int width)
{
  std::vector<double> squares(tuples);
  for (int component = 0; component < width; ++component)
  {
    for (Index tuple = 0; tuple < tuples; ++tuple)
    {
      const auto value = static_cast<double>(values[tuple * width + component]);
      squares[tuple] += value * value;
    }
  }
  return squares;
}

/// The range of each component, or of the tuples' lengths. Empty unless all values are finite.
std::vector<double> finiteRanges(const ArrayView& values, int width, bool ofLengths)
{
  Extremes extremes(ofLengths ? 1 : width);
  parallelFor(values.size / width, 8 * KiB,
    [&](Index begin, Index end)
    {
      withScalarType(values.type,
        [&](auto zero)
        {
          const auto* const first = static_cast<const decltype(zero)*>(values.data) + begin * width;
          ofLengths ? extremes.add(squaredLengths(first, end - begin, width).data(), end - begin)
                    : extremes.add(first, (end - begin) * width);
        });
    });
  for (double& bound : extremes.ranges)
  {
    bound = ofLengths ? std::sqrt(bound) : bound;
  }
  return extremes.areFinite ? extremes.ranges : std::vector<double>();
}

/// Both are empty if the array is left to VTK: one that is empty, not AOS, or not all finite.
struct Ranges
{
  std::vector<double> components;
  std::vector<double> lengths;
};

/// Fills the array's own range cache, which ParaView 5.11 reads. Returns the ranges for reuse.
Ranges fillOwnCache(vtkDataArray& array)
{
  if (!array.HasStandardMemoryLayout() || array.GetDataType() == VTK_BIT ||
    array.GetNumberOfTuples() == 0)
  {
    return {};
  }
  const HeldView values = viewValues(array);
  const int width = array.GetNumberOfComponents();
  Ranges ranges{ finiteRanges(values.view, width, false), {} };
  if (ranges.components.empty())
  {
    return ranges;
  }
  vtkInformation& cache = *array.GetInformation();
  for (auto* const key : { vtkDataArray::PER_COMPONENT(), vtkDataArray::PER_FINITE_COMPONENT() })
  {
    const vtkNew<vtkInformationVector> components;
    components->SetNumberOfInformationObjects(width);
    for (int component = 0; component < width; ++component)
    {
      components->GetInformationObject(component)->Set(
        vtkDataArray::COMPONENT_RANGE(), &ranges.components[std::size_t{ 2 } * component], 2);
    }
    cache.Set(key, components);
  }
  ranges.lengths = width > 1 ? finiteRanges(values.view, width, true) : std::vector<double>();
  if (!ranges.lengths.empty())
  {
    cache.Set(vtkDataArray::L2_NORM_RANGE(), ranges.lengths.data(), 2);
    cache.Set(vtkDataArray::L2_NORM_FINITE_RANGE(), ranges.lengths.data(), 2);
  }
  return ranges;
}

// VTK has no setters for the next two caches, but a derived class can reach the protected members.

/// Fills vtkFieldData's range cache, which excludes ghosts. ParaView after 5.11 reads this one.
struct FieldDataCache : vtkFieldData
{
  static void fill(vtkFieldData& arrays)
  {
    vtkUnsignedCharArray* const ghosts = arrays.GetGhostArray();
    const auto isSkipped = [mask = arrays.GetGhostsToSkip()](unsigned char flags)
    { return (flags & mask) != 0; };
    const bool skipsAny = ghosts && std::any_of(ghosts->Begin(), ghosts->End(), isSkipped);
    const vtkMTimeType ghostTime = ghosts ? ghosts->GetMTime() : 0;
    for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
    {
      vtkDataArray* const array = arrays.GetArray(index);
      const auto [components, lengths] = array ? fillOwnCache(*array) : filters::Ranges();
      for (const auto cache : { &FieldDataCache::Ranges, &FieldDataCache::FiniteRanges })
      {
        auto& [ofLengths, ofComponents] = (arrays.*cache).at(index);
        if (!skipsAny && !components.empty())
        {
          ofComponents = { array->GetMTime(), ghostTime, components };
        }
        if (!skipsAny && !lengths.empty())
        {
          ofLengths = { array->GetMTime(), ghostTime, lengths };
        }
      }
    }
  }
};

struct BoundsCache : vtkPoints
{
  static void fill(vtkPoints& points)
  {
    // Points that were passed on from the input already have their ranges cached.
    if (points.GetData()->GetInformation()->Has(vtkDataArray::L2_NORM_FINITE_RANGE()))
    {
      return;
    }
    if (const auto [bounds, lengths] = fillOwnCache(*points.GetData()); !lengths.empty())
    {
      store(points, bounds);
    }
  }

  static void store(vtkPoints& points, const std::vector<double>& bounds)
  {
    std::copy(bounds.begin(), bounds.end(), &(points.*&BoundsCache::Bounds)[0]);
    (points.*&BoundsCache::ComputeTime).Modified();
  }

  static bool isFilled(vtkPoints& points)
  {
    return points.*&BoundsCache::ComputeTime > points.GetMTime();
  }
};

} // namespace

void fillBoundsCache(vtkPoints& points)
{
  vtkDataArray& array = *points.GetData();
  if (BoundsCache::isFilled(points) || !array.HasStandardMemoryLayout() ||
    array.GetNumberOfTuples() == 0)
  {
    return;
  }
  if (const auto bounds = finiteRanges(viewValues(array).view, 3, false); !bounds.empty())
  {
    BoundsCache::store(points, bounds);
  }
}

void fillRangeCaches(vtkDataObject& output)
{
  for (vtkDataObject* const leaf : leavesOf(&output))
  {
    if (auto* const set = vtkPointSet::SafeDownCast(leaf); set && set->GetPoints())
    {
      BoundsCache::fill(*set->GetPoints());
    }
    for (const int where : { vtkDataObject::POINT, vtkDataObject::CELL })
    {
      if (vtkFieldData* const arrays = leaf->GetAttributesAsFieldData(where))
      {
        FieldDataCache::fill(*arrays);
      }
    }
  }
}

} // namespace halvix::filters
