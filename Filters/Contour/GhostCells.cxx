// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Grids.h"

#include "halvix/Mesh/Views.h"
#include "halvix/Primitives/NoData.h"

#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>

namespace halvix::filters
{
namespace
{

std::uint8_t* addGhostArray(vtkDataSetAttributes& arrays, Index count, std::uint8_t flag)
{
  const vtkNew<vtkUnsignedCharArray> flags;
  flags->SetName(vtkDataSetAttributes::GhostArrayName());
  flags->SetNumberOfValues(count);
  flags->FillValue(flag);
  arrays.AddArray(flags);
  return flags->GetPointer(0);
}

} // namespace

int ghostLayersFor(vtkInformation& outputInformation)
{
  // ParaView's Contour gives one more too. Its Smooth asks for none, and needs all that it can get.
  const int asked = PieceRequest(outputInformation).ghostLevels;
  return asked > 0 ? asked + 1 : 0;
}

void includeGhostLayers(GridBlock& block, int layers, bool isPiece, Held& held)
{
  Grid& grid = block.grid;
  const Extent owned = layers > 0 ? ownedExtent(grid.extent, block.ghostCells) : Extent{};
  if (owned.empty() || !block.ghostCells.bytes)
  {
    return;
  }
  // The layers beyond these only serve for their means and their gradients.
  const Extent included = cellsOf(grown(owned, layers));
  const Extent cells = cellsOf(grid.extent);
  const Flags dead{ grid.skippedCells.bytes,
    static_cast<std::uint8_t>(grid.skippedCells.mask & ~block.ghostCells.mask) };
  grid.skippedCells = { computeValues<std::uint8_t>(cells.samples(), held,
    [&](Index cell)
    {
      return isSet(dead, cell) ||
        (isSet(block.ghostCells, cell) && !included.contains(cells.placeOf(cell)));
    }) };
  for (int axis = 0; axis < 3 && !isPiece; ++axis)
  {
    grid.openFaces[2 * axis] = owned.first[axis] > grid.extent.first[axis];
    grid.openFaces[2 * axis + 1] = owned.end(axis) < grid.extent.end(axis);
  }
}

void flagGhosts(const Surface& surface, const Block& block, vtkPolyData& output)
{
  using Ghost = vtkDataSetAttributes;
  Held held;
  const Index given = block.dataset->GetNumberOfElements(vtkDataObject::CELL);
  const Flags ghosts{ surface.cellSources.size > 0 ? ghostFlagsOf(*block.dataset, true, given, held)
                                                   : nullptr,
    Ghost::DUPLICATECELL };
  std::uint8_t* const ofCells = addGhostArray(*output.GetCellData(), surface.cellCount(), 0);
  std::uint8_t* const ofPoints = addGhostArray(
    *output.GetPointData(), surface.vertexCount(), ghosts.bytes ? Ghost::DUPLICATEPOINT : 0);
  Index first = 0;
  for (int size = 1; size <= surface.cornersPerCell && ghosts.bytes; ++size)
  {
    const Array& connectivity = surface.connectivityOf(size);
    const mesh::Indices corners{ connectivity.memory.get(),
      connectivity.type == ScalarType::Int64 };
    parallelFor(connectivity.size / size, lightGrain,
      [&](Index begin, Index end)
      {
        for (Index cell = begin; cell < end; ++cell)
        {
          const bool isGhost = isSet(ghosts, surface.cellSources.as<Index>()[first + cell]);
          ofCells[first + cell] = isGhost ? Ghost::DUPLICATECELL : 0;
          for (int corner = 0; corner < size && !isGhost; ++corner)
          {
            __atomic_store_n(&ofPoints[corners[cell * size + corner]], 0, __ATOMIC_RELAXED);
          }
        }
      });
    first += connectivity.size / size;
  }
}

} // namespace halvix::filters
