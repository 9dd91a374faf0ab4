#pragma once

#include "halvix/Contour/Caps.h"
#include "halvix/Contour/Cut.h"
#include "halvix/Contour/Job.h"
#include "halvix/Contour/Plan.h"
#include "halvix/Runtime/HostPool.h"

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

/// Something for each partition, each of its slabs and each isovalue.
template <class T>
using PerPart = std::vector<std::vector<std::vector<T>>>;

/// A surface without memory, whose arrays that kernels write have their types and sizes.
/// Its cells may refer to `indexedVertices` vertices.
Surface shapeSurface(const Layout& layout, const ContourParameters& parameters,
  const Counts& counts, Index indexedVertices);

/// The arrays of a surface that kernels write.
std::vector<HostArray*> emittedArrays(Surface& surface);

/// What `counts` of this surface take in those arrays.
Index emittedBytes(const Surface& surface, const Counts& counts);

/// The result while it is made: gives each part its place, and adds what no device needs to write.
class Assembly
{
public:
  Assembly(const Job& job, const Plan& plan, const PerPart<Counts>& counts, Pages pages,
    Progress& progress);

  [[nodiscard]] const Placement& placement(
    std::size_t partition, std::size_t slab, Index level) const
  {
    return placements_[partition][slab][level];
  }

  /// Fills the offsets and the scalars. It may run while the parts arrive.
  void fillRegularArrays();

  /// Once the parts have arrived: adds caps and ids.
  std::vector<Surface> finish();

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
};

} // namespace halvix::contour
