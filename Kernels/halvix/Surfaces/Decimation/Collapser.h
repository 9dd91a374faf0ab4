// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Surfaces/Decimation/Seams.h"
#include "halvix/Surfaces/Decimator.h"

namespace halvix::surfaces
{

/// What is kept between runs. Each piece's faces use only its own points.
struct DecimationInput : mesh::WeldedPieces
{
  DecimationInput(
    Team& team, const std::vector<PolyMesh>& pieces, const MeshParameters& parameters);

  bool stitchesBorders;
  std::vector<SeamPoint> seams;

  /// Whether a rank has several pieces, or a texture has seams.
  bool hasPatches;
};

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

  /// The numbers of triangles on all ranks.
  Index trianglesBefore = 0;
  Index trianglesAfter = 0;
  Index target = 0;
};

/// Collapses edges in rounds, until the target is reached or no collapse is allowed. `labels` has
/// one for each cell, or is empty. All ranks call this.
Remainder collapseEdges(Team& team, const DecimationInput& input, const Buffer<Slot>& labels,
  const DecimationParameters& parameters);

/// A hash of each cell's labels in host memory, or nothing if no piece has labels.
std::vector<Slot> labelsOf(const std::vector<PolyMesh>& pieces);

} // namespace halvix::surfaces
