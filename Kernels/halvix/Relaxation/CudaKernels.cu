// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Relaxation/LoadTile.h"

namespace halvix
{
namespace relaxation
{

/// One warp computes each row of the product.
Index cudaThreads(const ApplyInverse& /*kernel*/, Index nodes)
{
  return nodes * threadsPerWarp;
}

__device__ __forceinline__ void cudaThread(const ApplyInverse& kernel, Index nodes, Index thread)
{
  const Index node = thread / threadsPerWarp;
  if (node >= nodes)
  {
    return;
  }
  double sum = 0;
  for (Index column = thread % threadsPerWarp; column < nodes; column += threadsPerWarp)
  {
    sum += kernel.inverse[node * nodes + column] * kernel.residuals[column];
  }
  for (int distance = threadsPerWarp / 2; distance > 0; distance /= 2)
  {
    sum += __shfl_down_sync(wholeWarp, sum, distance);
  }
  if (thread % threadsPerWarp == 0)
  {
    kernel.solution[node] = sum;
  }
}

} // namespace relaxation

HALVIX_RELAXATION_KERNELS
HALVIX_LONE_KERNEL(relaxation::LoadTile<float>)
HALVIX_LONE_KERNEL(relaxation::LoadTile<double>)

} // namespace halvix
