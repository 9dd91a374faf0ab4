// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Neighbors/Kernels.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"
#include "halvix/Spatial/CudaSearch.cuh"

namespace halvix
{
namespace neighbors
{

/// The whole warp writes each row, so that the stores coalesce. Lanes with coincident points or too
/// few neighbours write their own.
__device__ __forceinline__ void visitInWarp(const WriteNeighbors<float>& visitor, bool isActive,
  Index row, Local self, Nearest<float>& nearest)
{
  const int width = visitor.rows.width;
  bool isPlain = isActive && nearest.size() == width &&
    visitor.sorted.starts[self + 1] == visitor.sorted.starts[self] + 1;
  // The distances take the place of the keys.
  WriteNeighbors<float>::forEachFound(nearest,
    [&](int place, const spatial::Site<float>& site, float distance)
    {
      isPlain = isPlain && site.tag >= 0;
      spatial::candidateOf(threadIdx.x, place).key =
        static_cast<spatial::DistanceKey>(bitsOf(distance));
    });
  if (isActive && !isPlain)
  {
    visitor(row, self, nearest);
  }
  for (int place = 0; isPlain && place < width; ++place)
  {
    spatial::candidateOf(threadIdx.x, place).site = nearest.at(place).tag;
  }
  const Slot own = isPlain ? visitor.pointOf(row) : nowhere;
  __syncwarp();
  for (int lane = 0; lane < threadsPerWarp; ++lane)
  {
    const Slot point = __shfl_sync(wholeWarp, own, lane);
    for (int column = threadIdx.x; point != nowhere && column < width; column += threadsPerWarp)
    {
      const spatial::Candidate found = spatial::candidateOf(lane, column);
      visitor.rows.set(point, column, found.site, floatOf(found.key));
    }
  }
}

} // namespace neighbors

HALVIX_NEIGHBOR_LIST_KERNELS

} // namespace halvix
