// SPDX-License-Identifier: BSD-3-Clause
#include "FilledGrid.h"

#include "../Common/Grids.h"
#include "../Common/NoData.h"

#include <vtkIdTypeArray.h>

namespace halvix::filters
{
namespace
{

/// The values in an array of the model's type, name and components. Bits have become bytes.
vtkSmartPointer<vtkDataArray> adoptAs(vtkAbstractArray& model, const Array& values)
{
  if (model.GetDataType() == VTK_BIT)
  {
    return adopt(values, model.GetNumberOfComponents(), model.GetName());
  }
  vtkSmartPointer<vtkDataArray> array = vtkDataArray::SafeDownCast(emptyLike(model));
  adoptInto(*array, values);
  return array;
}

void unhideFilled(const ImageProblem& grid, const std::uint8_t* filled, vtkDataObject& copy)
{
  using Ghost = vtkDataSetAttributes;
  for (const bool onCells : { false, true })
  {
    Held held;
    const bool isOwn = onCells == grid.onCells() && !markerOfBands(grid);
    const Index count =
      copy.GetNumberOfElements(onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
    const std::uint8_t* const given = ghostFlagsOf(copy, onCells, count, held);
    const int hidden = onCells ? int{ Ghost::HIDDENCELL } : int{ Ghost::HIDDENPOINT };
    // Hidden points would hide filled cells, and the reverse. So the holes that stay are flagged
    // where the field lies, unless only a mask marks them.
    const auto flagsAt = [&](Index at)
    {
      const int old = given ? given[at] : 0;
      const bool stays =
        isOwn && !filled[at] && (onCells ? isSet(grid.withoutData, at) : old & hidden);
      return (old & ~hidden) | (stays ? hidden : 0);
    };
    if (given || (isOwn && onCells))
    {
      attributesOf(copy, onCells)
        ->AddArray(adopt(computedArray<std::uint8_t>(count, flagsAt), 1, Ghost::GhostArrayName()));
    }
  }
}

void unmaskFilled(vtkDataArray& mask, const std::uint8_t* filled, Index count, vtkDataObject& copy)
{
  const HeldView valid = viewValues(mask);
  const Array values = withScalarType(valid.view.type,
    [&](auto zero)
    {
      return computedArray<decltype(zero)>(
        count, [&](Index at) { return filled[at] ? 1 : valid.view.at(at); });
    });
  attributesOf(copy, false)->AddArray(adoptAs(mask, values));
}

} // namespace

std::optional<double> markerOfBands(const ImageProblem& grid)
{
  vtkDataArray* const markers = grid.dataset().GetFieldData()->GetArray("NO_DATA_VALUE");
  const bool applies = markers && markers->GetNumberOfTuples() > 0 && grid.onCells() &&
    grid.problem.field.size() > 1 && grid.withoutData.bytes;
  return applies ? std::optional(markers->GetComponent(0, 0)) : std::nullopt;
}

std::vector<std::string> putFilled(
  const ImageProblem& grid, const FilledField& result, vtkDataObject& copy)
{
  if (nameOf(grid.array()) == "Filled")
  {
    throw BadInput(
      "Field is called \"Filled\", and the array of that name would replace it. Rename it.");
  }
  std::vector<std::string> others;
  vtkDataSetAttributes& arrays = *attributesOf(copy, grid.onCells());
  if (result.values.size > 0 && grid.withoutData.bytes)
  {
    const auto* const filled = result.filled.as<std::uint8_t>();
    vtkDataArray* const mask = grid.onCells() ? nullptr : validMaskFor(copy, grid.array());
    for (vtkAbstractArray* const array : arraysOf(&arrays))
    {
      const std::string name = nameOf(*array);
      const bool isData = array != &grid.array() && name.rfind("vtk", 0) != 0 && name != "Filled";
      others.insert(others.end(), isData && (!mask || validMaskFor(copy, *array)) ? 1 : 0, name);
    }
    unhideFilled(grid, filled, copy);
    if (mask)
    {
      unmaskFilled(*mask, filled, result.filled.size, copy);
    }
  }
  if (result.values.size > 0)
  {
    grid.replaceField(copy, *adoptAs(grid.array(), result.values));
  }
  arrays.AddArray(adopt(result.filled, 1, "Filled"));
  labelWithCounts(copy, result);
  return others;
}

void labelWithCounts(vtkDataObject& output, const FilledField& result)
{
  setFieldData<vtkIdTypeArray, vtkIdType>(output, "Holes", { result.holes });
  setFieldData<vtkIdTypeArray, vtkIdType>(output, "FilledSamples", { result.filledSamples });
}

} // namespace halvix::filters
