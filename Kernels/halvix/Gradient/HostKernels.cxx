// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Gradient/GridKernel.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_LONE_KERNEL(gradient::DifferentiateGrid)

} // namespace halvix
