// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Unstructured/Derivatives.h"
#include "halvix/Unstructured/SharedPoints.h"

// All ranks call the functions that take SharedPoints. The lists have an entry for each mesh.
namespace halvix::unstructured
{

/// The samples of a point array, or the mean of a cell array's cells at each point. A cell without
/// data leaves its points without, and a hidden one is left out. So are the cells of less than the
/// mesh's dimension, unless `takesAllDimensions`.
std::vector<Samples> samplesAtPoints(Team& team, MeshSet& meshes, const SharedPoints& shared,
  const std::vector<MeshField>& fields, bool takesAllDimensions);

/// Fills the arrays, which have room for each point or, if `atCells` says so, for each cell. They
/// must be in host memory if there are shared points or any is for cells. `progress` is this step's
/// share of the run.
void differentiate(Team& team, MeshSet& meshes, const SharedPoints& shared,
  const std::vector<Samples>& samples, const std::vector<DerivedArrays>& arrays,
  const std::vector<bool>& atCells, double progress);

/// Fills `count` of the arrays' `tuples` from `first` on, in rounds that are downloaded while the
/// next is computed. `launchRound(done, count, output)` launches the kernel for one.
void emitInRounds(Partition& partition, const DerivedArrays& arrays, int components, Index tuples,
  Index first, Index count,
  const std::function<void(Index, Index, const DerivedOutput&)>& launchRound);

} // namespace halvix::unstructured
