#include "InputVersion.h"

#include "Leaves.h"

#include <vtkAlgorithm.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>

namespace halvix::filters
{

Marks marksOfInput(vtkAlgorithm& filter)
{
  // ParaView puts this before every filter, and has it make a new shallow copy for each update.
  vtkAlgorithm* producer = filter.GetInputAlgorithm(0, 0);
  vtkAlgorithm& consumer = producer->IsA("vtkPVPostFilter") ? *producer : filter;
  vtkDataObject* input = consumer.GetInputDataObject(0, 0);

  Marks marks;
  const auto mark = [&](vtkObject* object) { marks.push_back(object ? object->GetMTime() : 0); };
  mark(input);
  for (vtkDataObject* leaf : leavesOf(input))
  {
    mark(leaf);
    // A dataset's own time covers its points and arrays, but not these.
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(leaf))
    {
      mark(grid->GetXCoordinates());
      mark(grid->GetYCoordinates());
      mark(grid->GetZCoordinates());
    }
    if (auto* image = vtkImageData::SafeDownCast(leaf))
    {
      mark(image->GetDirectionMatrix());
    }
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
