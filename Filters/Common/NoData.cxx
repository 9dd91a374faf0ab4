// SPDX-License-Identifier: BSD-3-Clause
#include "NoData.h"

#include "Grids.h"
#include "Leaves.h"

#include <vtkDataSetAttributes.h>
#include <vtkStringArray.h>

#include <cmath>

namespace halvix::filters
{
namespace
{

constexpr const char* maskedArraysName = "MaskedArrays";

/// Whether `name` is `listed`, or is ParaView's name for one of its components ("V_X").
bool isOrDerivesFrom(const std::string& name, const std::string& listed)
{
  const std::string rest = name.rfind(listed + "_", 0) == 0 ? name.substr(listed.size() + 1) : "";
  return name == listed || rest == "Magnitude" ||
    (!rest.empty() && rest.find_first_not_of("XYZ0123456789") == std::string::npos);
}

} // namespace

void setMaskedArrays(vtkDataObject& dataset, const std::vector<std::string>& names)
{
  // The list is never empty, since some writers fail on an empty array.
  std::vector<std::string> all{ validMaskName };
  all.insert(all.end(), names.begin(), names.end());
  setFieldData<vtkStringArray, std::string>(dataset, maskedArraysName, all);
}

vtkDataArray* validMaskFor(vtkDataObject& dataset, vtkAbstractArray& array)
{
  vtkFieldData* const arrays = dataset.GetAttributesAsFieldData(vtkDataObject::POINT);
  vtkDataArray* const mask = arrays ? arrays->GetArray(validMaskName) : nullptr;
  if (!mask || mask->GetNumberOfComponents() != 1 ||
    mask->GetNumberOfTuples() < dataset.GetNumberOfElements(vtkDataObject::POINT))
  {
    return nullptr;
  }
  vtkFieldData& fieldData = *dataset.GetFieldData();
  auto* const list = vtkStringArray::SafeDownCast(fieldData.GetAbstractArray(maskedArraysName));
  auto* const numbers = vtkDataArray::SafeDownCast(&array);
  // A grid saved by Halvix 0.1 has no list, so its averages cannot be told from arrays added later.
  bool isNamed = !list && !(fieldData.HasArray("HalvixBackend") && fieldData.HasArray("Radius"));
  bool mayBeRenamed = false;
  for (Index index = 0; list && index < list->GetNumberOfValues(); ++index)
  {
    isNamed = isNamed || isOrDerivesFrom(nameOf(array), list->GetValue(index));
    mayBeRenamed = mayBeRenamed || !arrays->HasArray(list->GetValue(index).c_str());
  }
  const bool applies = numbers && (isNamed || mayBeRenamed) &&
    looksMasked(viewComponent(*numbers, 0).view, viewValues(*mask).view, isNamed);
  return applies ? mask : nullptr;
}

void unmask(vtkDataObject& dataset, const std::string& name)
{
  vtkFieldData& arrays = *dataset.GetAttributes(vtkDataObject::POINT);
  std::vector<std::string> names;
  for (vtkAbstractArray* const array : arraysOf(&arrays))
  {
    const std::string other = nameOf(*array);
    if (validMaskFor(dataset, *array) && other != validMaskName && other != name)
    {
      names.push_back(other);
    }
  }
  if (arrays.HasArray(validMaskName))
  {
    setMaskedArrays(dataset, names);
  }
}

Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held)
{
  const Index count = dataset.GetNumberOfElements(vtkDataObject::POINT);
  const Flags hidden = emptyIfNoneSet(
    { ghostFlagsOf(dataset, false, count, held), vtkDataSetAttributes::HIDDENPOINT }, count);
  vtkDataArray* const mask = array ? validMaskFor(dataset, *array) : nullptr;
  if (!mask || mask == array)
  {
    return hidden;
  }
  const HeldView valid = viewValues(*mask);
  const std::uint8_t* const flags = withScalarType(valid.view.type,
    [&](auto zero)
    {
      const auto* const values = static_cast<const decltype(zero)*>(valid.view.data);
      return computeValues<std::uint8_t>(
        count, held, [&](Index point) { return values[point] == 0 || isSet(hidden, point); });
    });
  return emptyIfNoneSet({ flags }, count);
}

Flags hiddenCellsOf(vtkDataObject& dataset, Held& held)
{
  const Index count = dataset.GetNumberOfElements(vtkDataObject::CELL);
  const Flags cells = emptyIfNoneSet(
    { ghostFlagsOf(dataset, true, count, held), vtkDataSetAttributes::HIDDENCELL }, count);
  const std::optional<Extent> corners = extentOf(dataset);
  const Flags points = corners ? hiddenPointsOf(dataset, nullptr, held) : Flags{};
  if (!points.bytes)
  {
    return cells;
  }
  const auto isHidden = [&, extent = cellsOf(*corners)](Index cell)
  {
    const Extent own = overlap({ { 2, 2, 2 }, extent.placeOf(cell) }, *corners);
    bool hidden = isSet(cells, cell);
    for (Index corner = 0; !hidden && corner < own.samples(); ++corner)
    {
      hidden = isSet(points, corners->numberOf(own.placeOf(corner)));
    }
    return hidden;
  };
  return { computeValues<std::uint8_t>(count, held, isHidden) };
}

} // namespace halvix::filters
