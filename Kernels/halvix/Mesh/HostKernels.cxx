// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_MESH_KERNELS

} // namespace halvix
