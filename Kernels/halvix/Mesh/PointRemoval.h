// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/PolyMesh.h"

namespace halvix
{

/// Takes points out of a mesh, with their cells. All arrays are in host memory.
class HALVIX_EXPORT PointRemoval
{
public:
  /// `isRemoved` has a packed UInt8 for each point, and must outlive this object.
  explicit PointRemoval(const ArrayView& isRemoved);

  /// The Int64 indices of the points that remain.
  [[nodiscard]] const Array& remainingPoints() const { return remaining_; }

  /// Each point's Int64 index among those that remain, or -1.
  [[nodiscard]] const Array& newIndices();

  struct Cells
  {
    /// In the type of the given connectivity.
    Array offsets;
    Array connectivity;

    /// Int64: each cell's index among the given ones.
    Array sources;
  };

  /// The cells that lose no point. A set of vertices only loses its removed points. All cells are
  /// such sets if `types`, a packed UInt8 for each cell, is empty and `areVertices` is set.
  /// Throws BadInput for a cell that names no point of the mesh.
  [[nodiscard]] Cells remainingOf(
    const CellList& cells, bool areVertices, const ArrayView& types = {});

private:
  ArrayView isRemoved_;
  Array remaining_;
  Array newIndices_;
};

} // namespace halvix
