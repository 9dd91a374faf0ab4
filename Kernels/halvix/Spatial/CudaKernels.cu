// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/KernelList.h"

#include "halvix/Primitives/Cuda/MergeSort.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"
#include "halvix/Spatial/CudaSearch.cuh"

namespace halvix
{

HALVIX_NEIGHBOR_KERNELS

} // namespace halvix
