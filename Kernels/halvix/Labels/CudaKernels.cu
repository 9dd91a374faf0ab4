// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/KernelList.h"

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{

HALVIX_LABEL_KERNELS

} // namespace halvix
