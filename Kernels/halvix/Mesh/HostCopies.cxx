// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/HostCopies.h"

#include "halvix/Device/CopySegment.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

namespace halvix::mesh
{

void* HostCopies::packed(const ArrayView& values, ScalarType type)
{
  const HostView onHost(values);
  copies_.push_back(onHost.copy);
  if (values.size == 0 || (values.type == type && values.stride == 1))
  {
    return values.size > 0 ? const_cast<void*>(onHost.data) : nullptr;
  }
  auto* const to = static_cast<std::byte*>(
    copies_.emplace_back(acquireHostMemory(values.size * sizeOf(type))).get());
  parallelFor(values.size, lightGrain,
    [&](Index begin, Index end)
    { convert(onHost.slice(begin, end - begin), type, to + begin * sizeOf(type)); });
  return to;
}

Triples HostCopies::triplesOf(const ArrayView& values)
{
  const ScalarType real = floatingTypeFor(values.type);
  return { packed(values, real), real == ScalarType::Float64 };
}

Indices HostCopies::indicesOf(const ArrayView& values)
{
  const bool isWide = sizeOf(values.type) == 8;
  return { packed(values, indexType(isWide)), isWide };
}

CellView HostCopies::cellsOf(const CellList& cells)
{
  return { indicesOf(cells.connectivity), indicesOf(cells.offsets), cells.corners, cells.count() };
}

} // namespace halvix::mesh
