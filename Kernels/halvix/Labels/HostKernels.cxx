// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_LABEL_KERNELS

} // namespace halvix
