// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Cases.h"

#include <vector>

namespace halvix::mesh_contour
{

/// The tables of the tetrahedron, the pyramid, the wedge and the hexahedron, one after the other.
/// The first two entries of each have the corners at the two ends of each edge, in four bits each.
/// A right-handed cell's triangles face the lower values.
const std::vector<contour::Case>& caseTables();

/// Where the table of the solid with this many corners starts.
HALVIX_PORTABLE int startOfTable(int corners)
{
  return (corners > 4 ? 2 + 16 : 0) + (corners > 5 ? 2 + 32 : 0) + (corners > 6 ? 2 + 64 : 0);
}

} // namespace halvix::mesh_contour
