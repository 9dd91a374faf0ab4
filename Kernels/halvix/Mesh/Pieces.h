// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Progress.h"
#include "halvix/Device/CopySegment.h"
#include "halvix/Mesh/HostCopies.h"
#include "halvix/Primitives/Lists.h"

/// The caller's pieces, as the host reads them.
namespace halvix::mesh
{

/// Throws BadInput for arrays that do not fit together, and for more than a rank can number.
void validate(const std::vector<PolyMesh>& pieces);

/// The number of the first point or cell of each of a rank's pieces, and then their total.
std::vector<Index> firstPointsOf(const std::vector<PolyMesh>& pieces);
std::vector<Index> firstCellsOf(const std::vector<PolyMesh>& pieces);

/// Whether it has only triangles, of which none is skipped.
bool isPlain(const PolyMesh& piece);

/// A piece in host memory, in types that kernels read. It is a copy only where it must be.
class HostPiece
{
public:
  explicit HostPiece(const PolyMesh& piece);

  Triples positions;
  Index pointCount;
  std::array<CellView, cellKinds> cells;

private:
  HostCopies copies_;
};

/// Some faces in host memory.
struct FaceList
{
  std::vector<Local> points;
  std::vector<Local> sizes;

  /// The cell that each comes from, where that is wanted.
  std::vector<Local> cells;
};

struct FlatFaces
{
  std::vector<FaceList> lists;

  /// The cells that were left out for a point that is not finite.
  Index notFinite = 0;
};

/// The faces of all cells that are part of the surface, with the points and the cells of all pieces
/// numbered in a row. A strip gives triangles, and a polyline gives segments. Throws BadInput,
/// naming the cell, for one that is malformed.
FlatFaces flatten(const std::vector<PolyMesh>& pieces, bool triangulates, Progress& progress);

} // namespace halvix::mesh
