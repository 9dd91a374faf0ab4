// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/PolyMesh.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

struct PartsParameters : MeshParameters
{
  /// How many parts to keep. 0 keeps all.
  Index keepLargest = 0;

  /// Smaller parts are dropped.
  double minimumArea = 0;

  /// Give the points, cells and sources even if all are kept. See MeshOutput::keepsCells.
  bool alwaysExtracts = false;
};

/// A row for each kept part, in host memory, and the same on all ranks.
struct PartTable
{
  /// Float64. A volume is negative if the polygons face inwards, and NaN if they bound no solid.
  Array areas;
  Array volumes;

  /// UInt8. It is 1 if the part has polygons, and each of its edges has an even number of them.
  Array closed;

  /// Float64, three values a row: the centroid of the part's area.
  Array centers;
};

struct PartsResult : MeshResult
{
  PartTable table;
};

/// Finds the parts of a surface that are connected through shared points, measures them, and
/// numbers them by falling area. The output has the kept parts' cells, and the points of those.
///
/// The result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT SurfaceParts : public Algorithm
{
public:
  PartsResult run(const Execution& execution, const std::vector<PolyMesh>& pieces,
    const PartsParameters& parameters);
};

} // namespace halvix
