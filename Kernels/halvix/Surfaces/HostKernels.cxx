// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_SURFACE_KERNELS

} // namespace halvix
