#include "InputVersion.h"

#include "Grids.h"
#include "Leaves.h"

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointSet.h>
#include <vtkRectilinearGrid.h>

namespace halvix::filters
{
namespace
{

/// Kept views point into the array, and ShallowCopy or Resize move it without modifying it.
void markArray(vtkDataArray* array, Marks& marks)
{
  if (array)
  {
    const void* values = array->HasStandardMemoryLayout() ? array->GetVoidPointer(0) : nullptr;
    marks.insert(marks.end(),
      { array->GetMTime(), reinterpret_cast<std::uintptr_t>(values),
        static_cast<std::uint64_t>(array->GetNumberOfValues()) });
  }
}

void markLeaf(vtkDataObject& leaf, Marks& marks)
{
  marks.push_back(leaf.GetMTime());
  for (const int where : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    vtkFieldData* arrays = leaf.GetAttributesAsFieldData(where);
    for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index)
    {
      markArray(arrays->GetArray(index), marks);
    }
  }
  if (auto* set = vtkPointSet::SafeDownCast(&leaf); set && set->GetPoints())
  {
    markArray(set->GetPoints()->GetData(), marks);
  }
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&leaf))
  {
    for (vtkDataArray* const planes : coordinatesOf(*grid))
    {
      markArray(planes, marks);
    }
  }
  if (auto* image = vtkImageData::SafeDownCast(&leaf))
  {
    marks.push_back(image->GetDirectionMatrix()->GetMTime());
  }
}

/// ParaView puts a filter before every other, and has it make a new shallow copy for each update.
vtkAlgorithm& firstConsumerFor(vtkAlgorithm& filter)
{
  vtkAlgorithm& producer = *filter.GetInputAlgorithm(0, 0);
  return producer.IsA("vtkPVPostFilter") ? producer : filter;
}

} // namespace

vtkAlgorithm* producerOf(vtkAlgorithm& filter)
{
  return filter.GetTotalNumberOfInputConnections() > 0
    ? firstConsumerFor(filter).GetInputAlgorithm(0, 0)
    : nullptr;
}

vtkDataObject* presentInputOf(vtkAlgorithm& filter)
{
  return producerOf(filter) ? firstConsumerFor(filter).GetInputDataObject(0, 0) : nullptr;
}

Marks marksOf(vtkDataObject* data)
{
  Marks marks{ data ? data->GetMTime() : 0 };
  for (vtkDataObject* leaf : leavesOf(data))
  {
    markLeaf(*leaf, marks);
  }
  return marks;
}

bool InputVersion::update(Marks marks)
{
  if (marks == marks_)
  {
    return false;
  }
  marks_ = std::move(marks);
  ++number_;
  return true;
}

} // namespace halvix::filters
