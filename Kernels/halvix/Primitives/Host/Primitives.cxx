// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/Selection.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix
{

HALVIX_PRIMITIVE_KERNELS

} // namespace halvix
