// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{

HALVIX_MESH_KERNELS

} // namespace halvix
