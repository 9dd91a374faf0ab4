// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Arrays.h"
#include "../Common/Update.h"

#include "halvix/Mesh/PolyMesh.h"

/// Polygonal data on its way to and from the algorithms on surfaces.
namespace halvix::filters
{

/// The input's leaves as the Kernels library takes them.
struct SurfacePieces
{
  /// Also readies the update's execution. Throws BadInput for a leaf that is no poly data.
  explicit SurfacePieces(vtkHalvixUpdate& update);

  /// Adds the cell arrays that may be labels.
  void addLabels(vtkHalvixUpdate& update);

  std::vector<PolyMesh> pieces;
  Held held;
};

/// Whether it has an array PartId, and whether that is from Surface Parts.
bool hasPartIds(vtkDataObject& leaf, bool onCells);
bool hasOwnPartIds(vtkDataObject& leaf);

/// Fills the update's output and its report, and carries the input's arrays over.
void fillSurfaceOutput(vtkHalvixUpdate& update, const MeshResult& result);

} // namespace halvix::filters
