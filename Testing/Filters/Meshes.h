// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Datasets.h"

#include <vtkUnstructuredGrid.h>

namespace halvix::test
{

using Mesh = vtkSmartPointer<vtkUnstructuredGrid>;

/// How to fill a box of unit cubes with cells that conform.
struct Filling
{
  /// The numbers of cubes.
  Shape shape{ 6, 5, 4 };

  unsigned seed = 0;

  /// Otherwise it has only tetrahedra, hexahedra, voxels, wedges and pyramids.
  bool hasPolyhedra = true;

  /// Moves the inner points, and so has no voxels.
  bool isDistorted = false;

  /// Points and cells come in random order.
  bool isShuffled = false;

  /// Some cells are mirror images, and some faces of polyhedra turn the wrong way.
  bool isCareless = false;
};

/// Its points are double. The cell array "cell" numbers the cells.
Mesh filledBox(const Filling& filling);

/// Each of a dataset's cells, with the arrays.
Mesh unstructuredFrom(vtkDataSet* dataset);

/// Makes the last cell, a voxel, a Lagrange hexahedron, which only VTK's filters take.
Mesh withLagrangeCell(const Mesh& mesh);

/// Keeps only the corners of every `step`-th cell, as a convex point set.
Mesh withConvexPointSets(const Mesh& mesh, int step);

/// Gives the points active scalars, named "value", from 0 to 100 at random.
void addNoise(vtkDataSet& dataset, unsigned seed);

/// The cells for which `ownerOf` gives `piece`, with their points and arrays. `hasGhosts` adds
/// those that touch them.
Mesh pieceOf(
  vtkUnstructuredGrid& whole, const std::function<int(Index)>& ownerOf, int piece, bool hasGhosts);

} // namespace halvix::test
