// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Caps.h"
#include "halvix/Contour/Crossings.h"
#include "halvix/Contour/Job.h"
#include "halvix/Contour/Plan.h"
#include "halvix/Device/HostPool.h"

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

/// Something for each partition, each isovalue and each of the partition's slabs.
template <class T>
using PerPart = std::vector<std::vector<std::vector<T>>>;

/// A surface without memory, whose arrays that kernels write have their types and sizes.
/// Its cells may refer to `indexedVertices` vertices.
Surface shapeSurface(const Layout& layout, const ContourParameters& parameters,
  const Counts& counts, Index indexedVertices);

/// The arrays of a surface that kernels write.
constexpr Index emittedArrayCount = 7;
std::array<HostArray*, emittedArrayCount> emittedArrays(Surface& surface);

/// What `counts` of this surface take in those arrays.
Index emittedBytes(const Surface& surface, const Counts& counts);

/// The result while it is made: gives each part its place, and adds what no device needs to write.
class Assembly
{
public:
  Assembly(const Job& job, const Plan& plan, const PerPart<Counts>& counts, Pages pages,
    Progress& progress);

  /// One for each of the partition's slabs.
  [[nodiscard]] const std::vector<Placement>& placements(Index partition, Index level) const
  {
    return placements_[partition][level];
  }

  [[nodiscard]] Index bytesToEmit() const { return bytesToEmit_; }

  /// Fills the offsets and the scalars. It may run while the parts arrive.
  void fillRegularArrays();

  /// Once the parts have arrived: adds caps and ids.
  std::vector<Surface> finish();

  [[nodiscard]] const std::vector<Surface>& surfaces() const { return surfaces_; }

private:
  /// A grid's vertices come in runs: one for each isovalue's surface, then one for each one's caps.
  struct Runs
  {
    std::vector<Counts> starts;
    std::vector<Caps> caps;
  };

  const Job& job_;
  std::vector<Surface> surfaces_;
  std::vector<Runs> runs_;
  PerPart<Placement> placements_;
  Index bytesToEmit_ = 0;
};

} // namespace halvix::contour
