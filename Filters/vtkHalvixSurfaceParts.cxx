// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixSurfaceParts.h"

#include "Surfaces/Pieces.h"

#include "halvix/Surfaces/SurfaceParts.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

using namespace halvix;
using namespace halvix::filters;

struct vtkHalvixSurfaceParts::vtkInternals
{
  SurfaceParts Kernels;
};

vtkStandardNewMacro(vtkHalvixSurfaceParts);

vtkHalvixSurfaceParts::vtkHalvixSurfaceParts()
  : Internals(std::make_unique<vtkInternals>())
{
  this->SetNumberOfOutputPorts(2);
}

vtkHalvixSurfaceParts::~vtkHalvixSurfaceParts() = default;

void vtkHalvixSurfaceParts::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "KeepLargest: " << this->KeepLargest << "\n";
  os << indent << "MinimumArea: " << this->MinimumArea << "\n";
}

vtkTable* vtkHalvixSurfaceParts::GetTable()
{
  return vtkTable::SafeDownCast(this->GetOutputDataObject(1));
}

void vtkHalvixSurfaceParts::Execute(vtkHalvixUpdate& update)
{
  PartsParameters parameters;
  parameters.stitchBorders = this->GetStitchBorders();
  parameters.keepLargest = this->KeepLargest;
  parameters.minimumArea = this->MinimumArea;
  const SurfacePieces input(update);
  const PartsResult result =
    this->Internals->Kernels.run(update.execution, input.pieces, parameters);
  fillSurfaceOutput(update, result);
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  const auto hasOwnIds = [](vtkDataObject* leaf) { return hasOwnPartIds(*leaf); };
  // Those of an earlier Surface Parts are meant to be replaced.
  if (std::none_of(leaves.begin(), leaves.end(), hasOwnIds))
  {
    const bool onPoints = std::any_of(
      leaves.begin(), leaves.end(), [](vtkDataObject* leaf) { return hasPartIds(*leaf, false); });
    update.warnOfReplacing({ "PartId" }, onPoints ? vtkDataObject::POINT : vtkDataObject::CELL);
  }

  const Index rows = update.ranks.rank() == 0 ? result.table.areas.size : 0;
  vtkTable& table = *vtkTable::GetData(this->GetOutputInformation(1));
  table.AddColumn(
    tabulatedArray(rows, "PartId", [](Index id) { return static_cast<std::int32_t>(id); }));
  table.AddColumn(adopt(result.table.areas.slice(0, rows), 1, "Area"));
  table.AddColumn(adopt(result.table.volumes.slice(0, rows), 1, "Volume"));
  table.AddColumn(adopt(result.table.closed.slice(0, rows), 1, "Closed"));
  table.AddColumn(adopt(result.table.centers.slice(0, 3 * rows), 3, "Center"));
}
