// SPDX-License-Identifier: BSD-3-Clause
#include "StockNoData.h"

#include "../Common/Markers.h"

#include <vtkCellData.h>
#include <vtkDataSet.h>
#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

namespace halvix::filters
{
namespace
{

constexpr const char* validFractionsName = "HalvixValidShares";

/// The array itself, or a copy with NaN in place of the marker and at the hidden tuples.
vtkSmartPointer<vtkDataArray> withNanForNoData(
  vtkDataArray& array, std::optional<double> missingValue, const Flags& hidden, Index tuples)
{
  const HeldView values = viewValues(array);
  const Marker marker(missingValue, values.view.type);
  if (!hidden.bytes && !marker.findIn(values.view))
  {
    return &array;
  }
  const int width = array.GetNumberOfComponents();
  auto copy =
    vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(floatingVtkTypeFor(array.GetDataType())));
  copy->DeepCopy(&array);
  copy->SetName(array.GetName());
  for (Index index = 0; index < tuples * width; ++index)
  {
    if (marker.matches(values.view.at(index)) || isSet(hidden, index / width))
    {
      copy->SetComponent(index / width, static_cast<int>(index % width), NAN);
    }
  }
  return copy;
}

/// A copy of the array. `fill` gets what the array holds at a masked point.
vtkSmartPointer<vtkDataArray> withZerosWhereMasked(
  vtkDataArray& array, vtkDataArray& mask, std::vector<double>& fill)
{
  auto copy = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(array.GetDataType()));
  copy->DeepCopy(&array);
  copy->SetName(array.GetName());
  const std::vector<double> zeros(fill.size());
  for (Index point = 0; point < std::min(array.GetNumberOfTuples(), mask.GetNumberOfTuples());
       ++point)
  {
    if (mask.GetComponent(point, 0) == 0)
    {
      array.GetTuple(point, fill.data());
      copy->SetTuple(point, zeros.data());
    }
  }
  return copy;
}

} // namespace

void replaceNoDataWithNan(vtkDataSet& input, const Block& block, const ContourSettings& settings)
{
  vtkPointData& arrays = *input.GetPointData();
  Held held;
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    vtkDataArray* const array = arrays.GetArray(index);
    if (array && array->GetName() && array != arrays.GetGhostArray())
    {
      const Flags hidden = array == arrays.GetArray(valuesName)
        ? hiddenPointsOf(*block.dataset, block.array, held)
        : Flags{};
      arrays.AddArray(
        withNanForNoData(*array, settings.missingValue, hidden, input.GetNumberOfPoints()));
    }
  }
  if (vtkDataArray* const values = input.GetCellData()->GetArray(valuesName))
  {
    input.GetCellData()->AddArray(
      withNanForNoData(*values, settings.missingValue, {}, input.GetNumberOfCells()));
  }
}

MaskedAverages::MaskedAverages(vtkDataSet& input)
{
  vtkPointData& arrays = *input.GetPointData();
  vtkDataArray* const mask = arrays.GetArray(validMaskName);
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    vtkDataArray* const array = arrays.GetArray(index);
    if (array && array->GetName() && array != arrays.GetArray(valuesName) &&
      (array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE) &&
      validMaskFor(input, *array))
    {
      std::vector<double>& fill = fillValues_[array->GetName()];
      fill.resize(array->GetNumberOfComponents());
      arrays.AddArray(withZerosWhereMasked(*array, *mask, fill));
    }
  }
  if (!fillValues_.empty())
  {
    const vtkNew<vtkDoubleArray> validFractions;
    validFractions->DeepCopy(mask);
    validFractions->SetName(validFractionsName);
    std::replace_if(
      validFractions->Begin(), validFractions->End(), [](double flag) { return flag != 0; }, 1);
    arrays.AddArray(validFractions);
  }
}

void MaskedAverages::restoreIn(vtkPointData& arrays) const
{
  vtkDataArray* const validFractions = arrays.GetArray(validFractionsName);
  for (const auto& [name, fill] : fillValues_)
  {
    vtkDataArray* const array = validFractions ? arrays.GetArray(name.c_str()) : nullptr;
    for (Index point = 0; array && point < array->GetNumberOfTuples(); ++point)
    {
      const double fraction = validFractions->GetComponent(point, 0);
      for (int component = 0; component < array->GetNumberOfComponents(); ++component)
      {
        array->SetComponent(point, component,
          fraction > 0 ? array->GetComponent(point, component) / fraction : fill[component]);
      }
    }
  }
  arrays.RemoveArray(validFractionsName);
}

} // namespace halvix::filters
