// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"

namespace halvix
{

HALVIX_UNSTRUCTURED_KERNELS

} // namespace halvix
