#include "GridForecast.h"

#include "../Common/Grids.h"
#include "../Common/Leaves.h"
#include "Schema.h"

#include <vtkBoundingBox.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cfloat>

namespace halvix::filters
{
namespace
{

/// Of some particles.
struct Outline
{
  vtkBoundingBox bounds;
  bool doublePositions = false;
  bool doubleMass = false;
};

Outline ofAllRanks(const Outline& own, Ranks& ranks)
{
  std::array<double, 8> numbers{};
  own.bounds.GetBounds(numbers.data());
  numbers[6] = own.doublePositions ? 1 : 0;
  numbers[7] = own.doubleMass ? 1 : 0;
  auto* const bytes = reinterpret_cast<std::byte*>(numbers.data());
  Outline all;
  for (const std::vector<std::byte>& other : ranks.allGather({ bytes, bytes + sizeof numbers }))
  {
    std::copy(other.begin(), other.end(), bytes);
    all.bounds.AddBounds(numbers.data());
    all.doublePositions = all.doublePositions || numbers[6] > 0;
    all.doubleMass = all.doubleMass || numbers[7] > 0;
  }
  return all;
}

} // namespace

GridForecast::GridForecast(const GridParameters& parameters, const std::optional<ArrayChoice>& mass,
  vtkDataObject* input, Ranks* ranks)
  : parameters_(parameters)
{
  Outline outline;
  for (vtkDataObject* const leaf : leavesOf(input))
  {
    auto* const dataset = vtkDataSet::SafeDownCast(leaf);
    if (!dataset || !flawOfGrid(*leaf).empty() || dataset->GetNumberOfPoints() == 0)
    {
      continue;
    }
    vtkAbstractArray* const masses = mass ? mass->on(false).findIn(*leaf).array : nullptr;
    outline.doubleMass |= masses && floatingVtkTypeFor(masses->GetDataType()) == VTK_DOUBLE;
    outline.doublePositions |= hasDoublePositions(*dataset);
    if (ranks && !parameters.domain.box)
    {
      outline.bounds.AddBounds(dataset->GetBounds());
    }
  }
  outline = ranks ? ofAllRanks(outline, *ranks) : outline;
  hasDoubleDensity = outline.doublePositions || outline.doubleMass;

  std::optional<Box> box = parameters.domain.box;
  if (outline.bounds.IsValid())
  {
    Box bounds;
    outline.bounds.GetMinPoint(bounds.low.data());
    outline.bounds.GetMaxPoint(bounds.high.data());
    box = flattened(bounds, outline.doublePositions ? DBL_EPSILON : FLT_EPSILON);
  }
  for (int axis = 0; box && axis < 3; ++axis)
  {
    flat_[axis] = box->low[axis] == box->high[axis];
  }
  if (!parameters.domain.box && std::count(flat_.begin(), flat_.end(), true) != 1)
  {
    flat_ = {};
  }
}

void GridForecast::announce(vtkInformation& outputInformation) const
{
  Extent whole;
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  for (int axis = 0; axis < 3; ++axis)
  {
    whole.size[axis] = flat_[axis] ? 1 : std::max<Index>(1, parameters_.dimensions[axis]);
    if (const std::optional<Box>& box = parameters_.domain.box)
    {
      std::tie(origin[axis], spacing[axis]) =
        originAndSpacing(box->low[axis], box->high[axis], whole.size[axis]);
    }
  }
  outputInformation.Set(
    vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), boundsOf(whole).data(), 6);
  outputInformation.Set(vtkDataObject::ORIGIN(), origin.data(), 3);
  outputInformation.Set(vtkDataObject::SPACING(), spacing.data(), 3);
  outputInformation.Remove(vtkDataObject::DIRECTION());
  outputInformation.Remove(vtkDataObject::POINT_DATA_VECTOR());
  outputInformation.Remove(vtkDataObject::CELL_DATA_VECTOR());
  vtkDataObject::SetActiveAttributeInfo(&outputInformation, vtkDataObject::FIELD_ASSOCIATION_POINTS,
    vtkDataSetAttributes::SCALARS, densityName, hasDoubleDensity ? VTK_DOUBLE : VTK_FLOAT, 1, -1);
}

} // namespace halvix::filters
