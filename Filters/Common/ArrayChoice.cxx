// SPDX-License-Identifier: BSD-3-Clause
#include "ArrayChoice.h"

#include "Arrays.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>

namespace halvix::filters
{

ArrayChoice::ArrayChoice(vtkAlgorithm& filter, int index)
{
  vtkInformation* choice = filter.GetInputArrayInformation(index);
  const char* name = choice->Get(vtkDataObject::FIELD_NAME());
  name_ = name ? name : "";
  attribute_ = choice->Has(vtkDataObject::FIELD_ATTRIBUTE_TYPE())
    ? choice->Get(vtkDataObject::FIELD_ATTRIBUTE_TYPE())
    : vtkDataSetAttributes::SCALARS;
  const int association = choice->Get(vtkDataObject::FIELD_ASSOCIATION());
  const bool either =
    association == vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS || (name && name_.empty());
  onPoints_ = either || association == vtkDataObject::FIELD_ASSOCIATION_POINTS;
  onCells_ = either || association == vtkDataObject::FIELD_ASSOCIATION_CELLS;
}

std::optional<ArrayChoice> ArrayChoice::ifSet(vtkAlgorithm& filter, int index)
{
  const ArrayChoice choice(filter, index);
  const bool isChosen = choice.name_.empty()
    ? filter.GetInputArrayInformation(index)->Has(vtkDataObject::FIELD_ATTRIBUTE_TYPE())
    : choice.name_ != "None";
  return isChosen ? std::optional(choice) : std::nullopt;
}

ArrayChoice ArrayChoice::on(bool cells) const
{
  ArrayChoice narrowed = *this;
  narrowed.onPoints_ = !cells;
  narrowed.onCells_ = cells;
  return narrowed;
}

ArrayChoice ArrayChoice::withoutComponent() const
{
  ArrayChoice whole = *this;
  const std::size_t end = name_.rfind('_');
  whole.name_ = end > 0 ? name_.substr(0, end) : name_;
  return whole;
}

bool ArrayChoice::mayBePointScalars(const char* name) const
{
  return onPoints_ &&
    (name_.empty() ? attribute_ == vtkDataSetAttributes::SCALARS : !name || name_ == name);
}

ArrayChoice::Found ArrayChoice::findIn(vtkDataObject& dataset) const
{
  // A hypertree grid has only cell arrays, and ParaView's Contour calls them point arrays.
  const bool searchesCells = onCells_ || dataset.IsA("vtkHyperTreeGrid");
  for (const bool cells : { false, true })
  {
    vtkDataSetAttributes* arrays = attributesOf(dataset, cells);
    if (!arrays || !(cells ? searchesCells : onPoints_))
    {
      continue;
    }
    vtkAbstractArray* array = name_.empty() ? arrays->GetAbstractAttribute(attribute_)
                                            : arrays->GetAbstractArray(name_.c_str());
    if (array)
    {
      return { array, cells };
    }
  }
  return {};
}

std::string ArrayChoice::description() const
{
  std::string where = onPoints_ && onCells_ ? "point or cell" : "point";
  if (!onPoints_)
  {
    where = onCells_ ? "cell" : "point or cell (not field)";
  }
  return name_.empty() ? "active " + where + " scalars" : where + " array \"" + name_ + "\"";
}

} // namespace halvix::filters
