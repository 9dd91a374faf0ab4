// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/Network.h"

namespace halvix::relaxation
{

/// The dense inverse of a small matrix that has no copies of nodes. It is symmetric.
Buffer<double> invert(Partition& partition, const Graph& graph);

} // namespace halvix::relaxation
