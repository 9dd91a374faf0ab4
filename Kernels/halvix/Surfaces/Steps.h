// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Mesh/SplitMesh.h"
#include "halvix/Runtime/Executor.h"

/// What the drivers of the algorithms on surfaces share.
namespace halvix::surfaces
{

/// An algorithm's cost for each corner of a cell, in seconds on one core and on a GPU, and in
/// bytes.
struct Rates
{
  double onCore;
  double onGpu;
  double bytes;

  /// The seconds that a GPU takes for the smallest surface.
  double latency = 1e-3;
};

/// Checks the pieces, and runs a driver that fills `result`. Only rank 0 gets the warnings that the
/// driver returns, which must be the same on all.
void runOnMesh(Executor& executor, const Execution& execution, const std::vector<PolyMesh>& pieces,
  const Rates& rates, Index mostPartitions, MeshResult& result,
  const std::function<std::vector<std::string>(Team&)>& driver);

/// The points that faces connect, and for each subdomain the label of each face that it owns.
Components componentsOf(mesh::SplitMesh& mesh);
PerSubdomain<Local> labelFaces(const mesh::SplitMesh& mesh, const Components& components);

/// Leaves what the output shares with the input in the cache, for the next algorithm to find.
void passOnUnchanged(
  const mesh::SplitMesh& mesh, const std::vector<PolyMesh>& pieces, const MeshResult& result);

/// Gives an output new cell normals, if its piece has any.
void renewCellNormals(const PolyMesh& piece, MeshOutput& output);

} // namespace halvix::surfaces
