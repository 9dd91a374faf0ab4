// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Graph/Components.h"
#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Cuda/Launch.cuh"

namespace halvix
{

HALVIX_LONE_KERNEL(MarkRoots)
HALVIX_LONE_KERNEL(SpreadLabels)
HALVIX_LONE_KERNEL(MeasureSlices)
HALVIX_LONE_KERNEL(PackRows)

} // namespace halvix
