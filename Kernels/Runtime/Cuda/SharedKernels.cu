#include "halvix/Runtime/SharedKernels.h"

#include "halvix/Runtime/Cuda/Launch.cuh"

namespace halvix
{

HALVIX_SHARED_KERNELS

} // namespace halvix
