// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/KernelList.h"

#include "halvix/Particles/Grid/HostSums.h"
#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_PARTICLE_KERNELS

} // namespace halvix
