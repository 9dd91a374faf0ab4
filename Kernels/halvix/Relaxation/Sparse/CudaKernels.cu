// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Sparse/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"

namespace halvix
{

HALVIX_SPARSE_KERNELS

} // namespace halvix
