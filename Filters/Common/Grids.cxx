#include "Grids.h"

#include "halvix/Runtime/Errors.h"
#include "halvix/Runtime/Parallel.h"

#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>

#include <atomic>
#include <numeric>

namespace halvix::filters
{

std::optional<Extent> extentFrom(const int* bounds)
{
  Extent extent;
  for (std::size_t axis = 0; axis < 3; ++axis)
  {
    extent.first[axis] = bounds[2 * axis];
    extent.size[axis] = Index{ bounds[2 * axis + 1] } - bounds[2 * axis] + 1;
  }
  const bool empty = *std::min_element(extent.size.begin(), extent.size.end()) < 1;
  return empty ? std::nullopt : std::optional(extent);
}

const std::uint8_t* ghostFlagsOf(vtkDataObject& dataset, bool onCells, Index count, Held& held)
{
  vtkDataArray* flags = dataset.GetAttributes(onCells ? vtkDataObject::CELL : vtkDataObject::POINT)
                          ->GetArray(vtkDataSetAttributes::GhostArrayName());
  if (!flags)
  {
    return nullptr;
  }
  if (flags->GetDataType() != VTK_UNSIGNED_CHAR || flags->GetNumberOfComponents() != 1)
  {
    throw BadInput(text("The ", nameForUser(*flags), " has ", flags->GetNumberOfComponents(), " ",
      flags->GetDataTypeAsString(), " a tuple. Give it one unsigned char, or remove it."));
  }
  requireTuples(*flags, count, onCells ? "cells" : "points");
  return static_cast<const std::uint8_t*>(hold(viewComponent(*flags, 0), held).data);
}

Flags unlessAllClear(const Flags& flags, Index count)
{
  std::atomic<bool> anySet{ false };
  parallelFor(flags.bytes ? count : 0, 4 * lightGrain,
    [&](Index begin, Index end)
    {
      if (!anySet &&
        (std::accumulate(flags.bytes + begin, flags.bytes + end, 0, std::bit_or()) & flags.mask) !=
          0)
      {
        anySet = true;
      }
    });
  return anySet ? flags : Flags{};
}

} // namespace halvix::filters
