// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Unstructured/SharedPoints.h"
#include "halvix/Unstructured/TopologyKernels.h"

namespace halvix::unstructured
{

/// For each mesh, the faces of its cells of full dimension that no other cell has, in that mesh or
/// in one that it meets. They are in ascending order. All ranks call this.
std::vector<std::vector<FaceOfCell>> findBoundaries(
  Team& team, MeshSet& meshes, const SharedPoints& shared);

/// Calls `visit(points)` with that face.
template <class Visit>
void visitFace(const MeshView& view, const FaceOfCell& wanted, const Visit& visit)
{
  Local number = 0;
  view.forEachFace(wanted.cell,
    [&](const auto& face)
    {
      if (number++ == wanted.face)
      {
        visit(face);
      }
    });
}

} // namespace halvix::unstructured
