// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/LocalMesh.h"
#include "halvix/Unstructured/ArrayCopy.h"
#include "halvix/Unstructured/HostMesh.h"
#include "halvix/Unstructured/Samples.h"

namespace halvix::unstructured
{

/// A submesh on a partition, with what has been derived from it there.
class Chunk
{
public:
  Chunk(Partition& on, int meshIndex, Submesh part)
    : partition(&on)
    , mesh(meshIndex)
    , submesh(std::move(part))
  {
  }

  /// Does nothing if it is loaded. Throws BadInput for a malformed cell.
  void load();
  void unload() { loaded_ = {}; }

  [[nodiscard]] const MeshView& view() const { return loaded_->view; }
  [[nodiscard]] bool hasFinitePositions() const { return loaded_->hasFinitePositions; }

  /// The cells at each point, in ascending order.
  mesh::ListsView links();

  /// Its own part of the whole mesh's samples, packed, as `type`. It keeps only the last.
  const void* valuesOf(const Samples& samples, ScalarType type);
  SampleView viewOf(const Samples& samples);

  /// Leaves the mesh in the cache, for an output that shares it with the input.
  void passOn() const;

  Partition* partition;

  /// The index of the mesh that it is part of.
  int mesh;

  Submesh submesh;

private:
  struct Loaded
  {
    MeshView view;
    bool hasFinitePositions = true;
    std::vector<ArrayCopy> arrays;
    mesh::Lists links;
    ArrayCopy values;
    std::uint64_t serial = 0;
  };

  void check(Loaded& loaded) const;

  std::optional<Loaded> loaded_;
};

} // namespace halvix::unstructured
