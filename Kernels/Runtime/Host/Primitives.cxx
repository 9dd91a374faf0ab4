#include "halvix/Runtime/Primitives/KernelList.h"

#include "halvix/Runtime/Host/Launch.h"

namespace halvix
{

HALVIX_PRIMITIVE_KERNELS

} // namespace halvix
