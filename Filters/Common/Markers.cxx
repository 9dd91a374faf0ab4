// SPDX-License-Identifier: BSD-3-Clause
#include "NoData.h"

#include "Update.h"

#include "halvix/Core/Errors.h"

#include <vtkDataSetAttributes.h>

namespace halvix::filters
{
namespace
{

bool lacksData(vtkDataObject& leaf, const ArrayChoice::Found& found, std::optional<double> given,
  bool countsHidden)
{
  auto* const numbers = vtkDataArray::SafeDownCast(found.array);
  if (!numbers)
  {
    return false;
  }
  Held held;
  const ArrayView values = hold(viewValues(*numbers), held);
  const bool isHidden =
    (found.onCells ? hiddenCellsOf(leaf, held) : hiddenPointsOf(leaf, numbers, held)).bytes;
  return (countsHidden && isHidden) || Marker(given, values.type).findIn(values) ||
    likelyMarkerIn(values, {});
}

} // namespace

ArrayChoice::Found originOf(const ArrayChoice& choice, vtkDataObject& leaf)
{
  for (const ArrayChoice& candidate : { choice, choice.withoutComponent() })
  {
    for (const bool onCells : { choice.mayBeOnCells(), !choice.mayBeOnCells() })
    {
      if (const ArrayChoice::Found found = candidate.on(onCells).findIn(leaf); found.array)
      {
        return found;
      }
    }
  }
  return {};
}

std::optional<double> likelyMarkerIn(vtkAbstractArray* array, std::optional<Index> stride)
{
  auto* const numbers = vtkDataArray::SafeDownCast(array);
  // Reading a non-AOS array needs a copy, which is too costly for merely guessing a marker.
  if (!numbers || !numbers->HasStandardMemoryLayout())
  {
    return std::nullopt;
  }
  return likelyMarkerIn(viewValues(*numbers).view, {}, stride);
}

void avoidConvertedArray(
  vtkHalvixUpdate& update, ArrayChoice& choice, std::optional<double> given, bool always)
{
  bool isOnCells = false;
  bool isOnPoints = false;
  bool isDerived = false;
  for (vtkDataObject* const leaf :
    leavesOf(update.originalInput != update.input ? update.originalInput : nullptr))
  {
    const ArrayChoice::Found origin = originOf(choice, *leaf);
    const bool isWhole = choice.on(origin.onCells).findIn(*leaf).array;
    // Hidden flags still apply to a magnitude, so they matter only if the association changes.
    const bool changesAssociation = origin.onCells != choice.mayBeOnCells();
    // Extracting one component preserves markers, as long as the association stays the same.
    const bool isIntact =
      !changesAssociation && choice.description().find("_Magnitude\"") == std::string::npos;
    if (!choice.findIn(*leaf).array && !isIntact &&
      ((always && isWhole) || lacksData(*leaf, origin, given, changesAssociation)))
    {
      (!isWhole ? isDerived : origin.onCells ? isOnCells : isOnPoints) = true;
    }
  }
  const std::vector<Index> anywhere = update.ranks.maximum({ isOnCells, isOnPoints, isDerived });
  if (anywhere[0] != anywhere[1])
  {
    update.input = update.originalInput;
    choice = choice.on(anywhere[0] > 0);
  }
  if (anywhere[2] > 0)
  {
    update.warnOnFirstRank({ text("ParaView computes the ", choice.description(),
      " from an array that has samples without data, and blends those in. Choose that array "
      "itself, "
      "or compute this one with Calculator, and give it the marker where that has it.") });
  }
}

} // namespace halvix::filters
