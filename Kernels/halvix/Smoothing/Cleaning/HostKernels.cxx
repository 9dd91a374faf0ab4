// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Cleaning/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_CLEANING_KERNELS

} // namespace halvix
