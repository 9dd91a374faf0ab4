// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Contour.h"
#include "halvix/Unstructured/UnstructuredMesh.h"

namespace halvix
{

/// Contours of unstructured meshes, with one vertex for each crossed edge. Solids give triangles,
/// flat cells give segments, and lines give points. docs/surfaces.md gives the rules.
///
/// The result is the same, bit for bit, on both backends and for every Execution. With a
/// communicator, all ranks call run(), and the pieces of a block give the surface of the whole.
class HALVIX_EXPORT MeshContour : public Algorithm
{
public:
  /// Each field has one component. Throws BadInput, naming the cell, for one that is malformed.
  ContourResult run(const Execution& execution, const std::vector<MeshField>& fields,
    const ContourParameters& parameters);
};

} // namespace halvix
