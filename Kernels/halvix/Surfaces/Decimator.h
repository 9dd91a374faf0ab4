// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/PolyMesh.h"
#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

struct DecimationParameters : MeshParameters
{
  /// The fraction of the triangles to remove, from 0 to 1.
  double targetReduction = 0.9;

  /// No collapse may take the surface further than this from the input. 0 sets no limit.
  double maximumError = 0;

  /// Keep the edges at which PolyMesh::cellLabels change, and the outlines of a rank's pieces and
  /// of a texture's charts.
  bool keepLabels = true;

  /// Give point normals, even for a piece that has none.
  bool normals = false;
};

/// Cuts polygons and strips into triangles, and reduces those by collapsing edges, many at a time,
/// in the order of their quadric errors. It keeps parts, handles, borders and junctions, and the
/// seams of pieces and textures stay closed. Lines and vertices are left out. A rank uses one
/// device.
///
/// For the same pieces the result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT Decimator : public Algorithm
{
public:
  MeshResult run(const Execution& execution, const std::vector<PolyMesh>& pieces,
    const DecimationParameters& parameters);
};

} // namespace halvix
