// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_UNSTRUCTURED_KERNELS

} // namespace halvix
