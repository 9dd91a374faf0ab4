// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_MESH_CONTOUR_KERNELS

} // namespace halvix
