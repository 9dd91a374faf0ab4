// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Neighbors/Kernels.h"

#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Spatial/HostSearch.h"

namespace halvix
{

HALVIX_NEIGHBOR_LIST_KERNELS

} // namespace halvix
