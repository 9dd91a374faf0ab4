// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{

HALVIX_SURFACE_KERNELS

} // namespace halvix
