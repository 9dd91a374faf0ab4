// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Neighbors/Kernels.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{

template <class Real>
constexpr int cudaBlockThreads<neighbors::ListNeighbors<Real>> = spatial::searchThreads;

namespace neighbors
{

template <class Real>
Index cudaSharedBytes(const ListNeighbors<Real>& kernel)
{
  return spatial::sharedBytesOfSearch(kernel.neighbors);
}

} // namespace neighbors

HALVIX_NEIGHBOR_LIST_KERNELS

} // namespace halvix
