// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/KernelList.h"

#include "halvix/Primitives/Cuda/MergeSort.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"
#include "halvix/Spatial/CudaSearch.cuh"

namespace halvix
{

template <class Real>
constexpr int cudaBlockThreads<spatial::MarkAnswers<Real>> = spatial::searchThreads;

namespace spatial
{

template <class Real>
Index cudaSharedBytes(const MarkAnswers<Real>& kernel)
{
  return sharedBytesOfSearch(kernel.neighbors);
}

} // namespace spatial

HALVIX_NEIGHBOR_KERNELS

} // namespace halvix
