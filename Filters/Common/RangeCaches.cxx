// SPDX-License-Identifier: BSD-3-Clause
#include "Outputs.h"

#include "Arrays.h"
#include "Leaves.h"

#include "halvix/Primitives/FiniteRanges.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkPointSet.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <vector>

namespace halvix::filters
{
namespace
{

/// Fills the array's own range cache, which ParaView 5.11 reads. Returns the ranges for reuse, or
/// none if the array is left to VTK.
FiniteRanges fillOwnCache(vtkDataArray& array)
{
  if (!array.HasStandardMemoryLayout() || array.GetDataType() == VTK_BIT ||
    array.GetNumberOfTuples() == 0)
  {
    return {};
  }
  const HeldView values = viewValues(array);
  const int width = array.GetNumberOfComponents();
  FiniteRanges ranges = finiteRanges(values.view, width, width > 1);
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
      const auto [components, lengths] = array ? fillOwnCache(*array) : halvix::FiniteRanges();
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
  if (const auto bounds = finiteRanges(viewValues(array).view, 3, false).components;
      !bounds.empty())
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
