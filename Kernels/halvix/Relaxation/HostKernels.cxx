// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_RELAXATION_KERNELS

} // namespace halvix
