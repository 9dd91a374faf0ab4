// SPDX-License-Identifier: BSD-3-Clause
#include "ChosenArrays.h"

#include "Arrays.h"

#include "halvix/Core/Errors.h"

namespace halvix::filters
{

std::vector<Block> findBlocks(
  vtkHalvixUpdate& update, const ArrayChoice& choice, const char* property)
{
  // Within a composite dataset, a table or a graph is like any block that lacks the array.
  if (update.input && (update.input->IsA("vtkTable") || update.input->IsA("vtkGraph")))
  {
    throw BadInput(text("The input is a ", update.input->GetClassName(),
      ", which has no cells. Convert it to a grid or a mesh."));
  }
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  std::vector<Block> blocks;
  bool hasData = false;
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
  {
    const ArrayChoice::Found found = choice.findIn(*leaves[leaf]);
    const bool hasCells = leaves[leaf]->GetNumberOfElements(vtkDataObject::CELL) > 0;
    hasData = hasData || hasCells;
    if (found.array && hasCells)
    {
      blocks.push_back(
        { leaves[leaf], &requireNumbers(property, *found.array), found.onCells, leaf });
    }
  }
  if (update.ranks.allLack(hasData, !blocks.empty()))
  {
    throw BadInput(text(
      "The input has no ", choice.description(), ". Set ", property, " to an array that it has."));
  }
  return blocks;
}

} // namespace halvix::filters
