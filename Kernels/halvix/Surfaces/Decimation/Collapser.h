// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/SplitMesh.h"
#include "halvix/Surfaces/Decimation/Triangles.h"

namespace halvix::surfaces
{

/// What a decimation leaves of a mesh. Its points keep their numbers.
struct Remainder
{
  Buffer<std::byte> positions;

  /// The input point that is nearest to each, of those that merged into it. -1 for one that is
  /// gone.
  Buffer<Local> sources;

  /// The points and the cell of each triangle, in the order of the cells.
  Buffer<Local> points;
  Buffer<Local> cells;
  mesh::Lists corners;

  /// The input's faces that were triangles, and the number of them that was asked for.
  Index trianglesBefore = 0;
  Index target = 0;
};

/// Collapses edges in rounds, until the target is reached or no collapse is allowed. `labels` has
/// one for each cell, or is empty.
Remainder collapseEdges(Team& team, const mesh::WeldedPieces& welded, const Buffer<Slot>& labels,
  double targetReduction, double maximumError);

/// A hash of each cell's labels in host memory, or nothing if no piece has labels.
std::vector<Slot> labelsOf(const std::vector<PolyMesh>& pieces);

} // namespace halvix::surfaces
