// SPDX-License-Identifier: BSD-3-Clause
// Compiles the kernels for the GPU. No other file needs nvcc. A kernel that is missing here shows
// as an undefined launchOnCuda or reduceOnCuda when the library is linked.
#include "Kernels.h"

#include <halvix/Primitives/Cuda/Launch.cuh>

namespace halvix
{

HALVIX_REDUCTION(example::FindRange<float>)
HALVIX_REDUCTION(example::FindRange<double>)
HALVIX_LONE_KERNEL(example::Rescale<float>)
HALVIX_LONE_KERNEL(example::Rescale<double>)

} // namespace halvix
