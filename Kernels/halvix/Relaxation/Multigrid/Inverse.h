// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

namespace halvix::relaxation
{

/// The dense, symmetric inverse of a small matrix that has no ghost nodes.
Buffer<double> invert(Partition& partition, const Graph& graph);

} // namespace halvix::relaxation
