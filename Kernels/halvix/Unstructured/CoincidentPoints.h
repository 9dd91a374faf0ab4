// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Unstructured/UnstructuredMesh.h"

namespace halvix::unstructured
{

/// The fields, on meshes whose cells name one point for all that have the same position, global id
/// and value. The points keep their numbers. Points that a cell array or their values keep apart
/// add to `warnings`. The team keeps what was found. All ranks call this.
std::vector<MeshField> withPointsMerged(
  Team& team, std::vector<MeshField> fields, std::vector<std::string>& warnings);

/// Only warns, of the coincident points in the meshes that have a cell array. All ranks call this.
void warnOfCoincidentPoints(
  Team& team, const std::vector<MeshField>& fields, std::vector<std::string>& warnings);

} // namespace halvix::unstructured
