// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Runtime/Algorithm.h"
#include "halvix/Spatial/Grid.h"
#include "halvix/Unstructured/UnstructuredMesh.h"

namespace halvix
{

/// Values on the samples or the cells of a grid, which may have any number of dimensions.
struct GridField
{
  /// Its `values` have the components of each sample or cell in turn, and its `hiddenSamples` are
  /// those of the values too. `whole`, `skippedCells` and `openFaces` are not used.
  Grid grid;

  int components = 1;
  bool onCells = false;
};

/// Which arrays to fill. All but the gradient need three components.
struct GradientParameters
{
  bool gradient = true;
  bool divergence = false;
  bool vorticity = false;
  bool qCriterion = false;
};

/// A tuple for each tuple of the field. They are double for a field of 64 bits, and else float. A
/// tuple is NaN where the field has no data, or too little of it around.
struct Derivatives
{
  /// The derivatives along x, y and z of each component in turn.
  Array gradient;

  Array divergence;
  Array vorticity;
  Array qCriterion;
};

struct GradientResult
{
  std::vector<Derivatives> ofGrids;
  std::vector<Derivatives> ofMeshes;
  Report report;
};

/// The derivatives of vtkGradientFilter: central differences on a grid, and on a mesh the mean of
/// the gradients that a point's cells have there. docs/surfaces.md gives the rules.
///
/// The result is the same, bit for bit, on both backends and for every Execution. With a
/// communicator, all ranks call run(), and the pieces of a mesh give the result of the whole.
class HALVIX_EXPORT Gradient : public Algorithm
{
public:
  /// Throws BadInput, naming the cell, for one that is malformed.
  GradientResult run(const Execution& execution, const std::vector<GridField>& grids,
    const std::vector<MeshField>& meshes, const GradientParameters& parameters);
};

} // namespace halvix
