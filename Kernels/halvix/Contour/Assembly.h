// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Caps.h"
#include "halvix/Contour/Crossings.h"
#include "halvix/Contour/Job.h"
#include "halvix/Contour/Plan.h"

#include <vector>

namespace halvix::contour
{

/// Where a slab's vertices and cells for one isovalue go.
struct Placement
{
  Surface* surface = nullptr;
  Index firstVertex = 0;
  Index firstCell = 0;
};

/// Values indexed by [partition][isovalue][slab of that partition].
template <class T>
using PerSlabAndLevel = std::vector<std::vector<std::vector<T>>>;

/// Returns a surface in which the arrays that kernels write have types and sizes, but no memory
/// yet. The connectivity type is wide enough to index `indexedVertices` vertices.
Surface shapeSurface(const Layout& layout, const ContourParameters& parameters,
  const Counts& counts, Index indexedVertices);

/// The arrays of a surface that kernels write.
constexpr Index emittedArrayCount = 7;
std::vector<Array*> emittedArrays(Surface& surface);

/// The bytes that `counts` vertices and primitives take in the surface's emittedArrays().
Index emittedBytes(const Surface& surface, const Counts& counts);

/// The output under construction. It allocates the surfaces, assigns each slab its offsets in them,
/// and fills in what the host can compute without the devices.
class Assembly
{
public:
  Assembly(Team& team, const Job& job, const Plan& plan, const PerSlabAndLevel<Counts>& counts);

  /// One for each of the partition's slabs.
  [[nodiscard]] const std::vector<Placement>& placements(Index partition, Index level) const
  {
    return placements_[partition][level];
  }

  [[nodiscard]] Index bytesToEmit() const { return bytesToEmit_; }

  /// Fills the offsets and the scalars. It may run while the slabs' output is being downloaded.
  void fillRegularArrays();

  /// Adds the caps and the global ids. Call it after all the slabs' output has arrived.
  std::vector<Surface> finish();

private:
  /// A grid's output consists of runs: one per isovalue's surface, then one per isovalue's caps.
  struct Runs
  {
    std::vector<Counts> starts;
    std::vector<Caps> caps;
  };

  Team& team_;
  const Job& job_;
  std::vector<Surface> surfaces_;
  std::vector<Runs> runs_;
  PerSlabAndLevel<Placement> placements_;
  Index bytesToEmit_ = 0;
};

} // namespace halvix::contour
