// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{

HALVIX_MESH_CONTOUR_KERNELS

} // namespace halvix
