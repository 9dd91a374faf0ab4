// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"
#include "ChosenArrays.h"

#include "halvix/Unstructured/UnstructuredMesh.h"

namespace halvix::filters
{

/// Views the unstructured grids and the polygonal data among a filter's blocks. It keeps the views
/// between updates, and tells a new field on the same meshes from new meshes.
class MeshFields
{
public:
  /// Moves the blocks that the kernels take from `others` to `blocks`. Without a `component`, their
  /// fields have all. Throws BadInput.
  void read(
    const vtkHalvixUpdate& update, std::vector<Block>& others, std::optional<int> component);

  /// The update's, with its ranks and the version of the meshes.
  [[nodiscard]] Execution executionFor(vtkHalvixUpdate& update) const;

  /// Lets go of the input.
  void clear();

  std::vector<Block> blocks;
  std::vector<MeshField> fields;

private:
  [[nodiscard]] bool mayHaveChangedInPlace(
    const vtkHalvixUpdate& update, const Fingerprint& choice);

  /// For each of the blocks that were offered.
  std::vector<std::optional<UnstructuredMesh>> meshes_;
  Held heldForFields_;

  InputVersion ofMeshes_;
  InputVersion ofFields_;
  InputVersion ofInput_;
  InputVersion ofArrays_;
  InputVersion ofChoice_;
  InputVersion ofRequest_;
  std::uint64_t rereads_ = 0;
};

} // namespace halvix::filters
