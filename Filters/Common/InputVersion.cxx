#include "InputVersion.h"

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
    markArray(grid->GetXCoordinates(), marks);
    markArray(grid->GetYCoordinates(), marks);
    markArray(grid->GetZCoordinates(), marks);
  }
  if (auto* image = vtkImageData::SafeDownCast(&leaf))
  {
    marks.push_back(image->GetDirectionMatrix()->GetMTime());
  }
}

} // namespace

vtkDataObject* presentInputOf(vtkAlgorithm& filter)
{
  if (filter.GetNumberOfInputConnections(0) == 0)
  {
    return nullptr;
  }
  // ParaView puts this before every filter, and has it make a new shallow copy for each update.
  vtkAlgorithm* producer = filter.GetInputAlgorithm(0, 0);
  vtkAlgorithm& consumer = producer->IsA("vtkPVPostFilter") ? *producer : filter;
  return consumer.GetInputDataObject(0, 0);
}

Marks marksOfInput(vtkAlgorithm& filter)
{
  vtkDataObject* input = presentInputOf(filter);
  Marks marks{ input ? input->GetMTime() : 0 };
  for (vtkDataObject* leaf : leavesOf(input))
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
