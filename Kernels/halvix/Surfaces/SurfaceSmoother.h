// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/PolyMesh.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

struct SurfaceSmoothingParameters : MeshParameters
{
  /// The degree of the filter's polynomial, from 0 to 10,000.
  int iterations = 20;

  /// The frequency up to which shapes are kept, from 0 to 2. Less smooths more.
  double passBand = 0.1;

  /// Move the points of borders and lines along those, unless they turn by over 15 degrees there.
  bool smoothBorders = false;

  /// Give point normals, even for a piece that has none.
  bool normals = false;
};

/// Taubin's windowed-sinc smoothing along a mesh's edges, with Nuttall's window. Only the points
/// and the normals change.
///
/// The result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT SurfaceSmoother : public Algorithm
{
public:
  MeshResult run(const Execution& execution, const std::vector<PolyMesh>& pieces,
    const SurfaceSmoothingParameters& parameters);
};

} // namespace halvix
