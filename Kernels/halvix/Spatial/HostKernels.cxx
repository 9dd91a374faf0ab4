// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Primitives/Host/MergeSort.h"
#include "halvix/Spatial/HostSearch.h"

namespace halvix
{

HALVIX_NEIGHBOR_KERNELS

} // namespace halvix
