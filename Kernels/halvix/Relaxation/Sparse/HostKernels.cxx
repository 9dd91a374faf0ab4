// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Sparse/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_SPARSE_KERNELS

} // namespace halvix
