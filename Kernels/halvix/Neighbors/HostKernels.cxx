// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Neighbors/Kernels.h"

#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Spatial/HostSearch.h"

namespace halvix::neighbors
{

template <class Real>
void hostLoop(const ListNeighbors<Real>& kernel, Index row, Index endRow)
{
  const bool dense = kernel.siteOf(endRow - 1) - kernel.siteOf(row) < 4 * (endRow - row);
  spatial::searchByLeaves<Real>(kernel, row, endRow, dense);
}

} // namespace halvix::neighbors

namespace halvix
{

HALVIX_NEIGHBOR_LIST_KERNELS

} // namespace halvix
