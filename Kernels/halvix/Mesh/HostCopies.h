// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/PolyMesh.h"
#include "halvix/Mesh/Views.h"

namespace halvix::mesh
{

/// Views the caller's arrays in host memory, packed and in types that kernels read. It copies only
/// where it must, and owns those copies.
class HostCopies
{
public:
  /// Null for an empty array.
  void* packed(const ArrayView& values, ScalarType type);

  Triples triplesOf(const ArrayView& values);
  Indices indicesOf(const ArrayView& values);
  CellView cellsOf(const CellList& cells);

private:
  std::vector<std::shared_ptr<void>> copies_;
};

} // namespace halvix::mesh
