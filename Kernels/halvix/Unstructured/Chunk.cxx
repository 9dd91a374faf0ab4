// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/Chunk.h"

#include "halvix/Mesh/TopologyKernels.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Unstructured/TopologyKernels.h"

namespace halvix::unstructured
{

void Chunk::load()
{
  if (loaded_)
  {
    return;
  }
  Loaded loaded;
  MeshView& view = loaded.view = submesh.mesh->view;
  const auto upload = [&](const void* data, ScalarType type, Index size, ScalarType as)
  {
    return data ? loaded.arrays.emplace_back(*partition, ArrayView{ data, type, size }, as).address
                : nullptr;
  };
  if (!partition->onHost())
  {
    const Index cells = view.cells.count;
    const ScalarType real = realType(view.positions.isDouble);
    view.positions.data = upload(view.positions.data, real, 3 * view.pointCount, real);
    for (const auto& [indices, size] : { std::pair(&view.cells.connectivity, view.connectivitySize),
           std::pair(&view.cells.offsets, cells + 1), std::pair(&view.faceLocations, cells),
           std::pair(&view.faceStream, view.streamSize) })
    {
      *indices = { upload(indices->data, indexType(indices->isWide), size, ScalarType::Int32),
        false };
    }
    view.types =
      static_cast<const CellType*>(upload(view.types, ScalarType::UInt8, cells, ScalarType::UInt8));
    view.flags = static_cast<const std::uint8_t*>(
      upload(view.flags, ScalarType::UInt8, cells, ScalarType::UInt8));
  }
  check(loaded);
  loaded_ = std::move(loaded);
}

void Chunk::check(Loaded& loaded) const
{
  const MeshView& view = loaded.view;
  const Buffer<Index> cellsFromFault = partition->allocateZeros<Index>(1);
  const Buffer<Local> isNotFinite = partition->allocateZeros<Local>(1);
  // A mesh is checked before it is cut.
  launch(*partition, submesh.isWhole() ? view.cells.count : 0,
    CheckCells{ view, partition->address(cellsFromFault) });
  launch(*partition, view.pointCount,
    mesh::CheckFinite{ view.positions, partition->address(isNotFinite) });
  if (const Index fromFault = partition->readLast(cellsFromFault); fromFault > 0)
  {
    submesh.mesh->rejectCell(view.cells.count - fromFault);
  }
  loaded.hasFinitePositions = partition->readLast(isNotFinite) == 0;
}

mesh::ListsView Chunk::links()
{
  if (!loaded_->links.starts)
  {
    const MeshView& cells = view();
    mesh::Lists made{ partition->allocateZeros<Local>(cells.pointCount + 1),
      partition->allocate<Local>(cells.connectivitySize) };
    launch(*partition, cells.cells.count, LinkCells{ cells, partition->address(made.starts), {} });
    exclusiveSum(*partition, made.starts);
    const Buffer<Local> counts = partition->allocateZeros<Local>(cells.pointCount);
    launch(*partition, cells.cells.count,
      LinkCells{ cells, partition->address(counts), made.viewOn(*partition) });
    launch(*partition, cells.pointCount, SortLinks{ made.viewOn(*partition) });
    loaded_->links = std::move(made);
  }
  return loaded_->links.viewOn(*partition);
}

const void* Chunk::valuesOf(const Samples& samples, ScalarType type)
{
  if (loaded_->serial != samples.serial || loaded_->values.type != type)
  {
    loaded_->serial = 0;
    loaded_->values = {};
    loaded_->values = submesh.isWhole() ? ArrayCopy(*partition, samples.values, type)
                                        : ArrayCopy(*partition,
                                            pickOnHost(HostView(samples.values), samples.components,
                                              samples.onCells ? *submesh.cells : *submesh.points),
                                            type, false);
    loaded_->serial = samples.serial;
  }
  return loaded_->values.address;
}

SampleView Chunk::viewOf(const Samples& samples)
{
  const ScalarType real = floatingTypeFor(samples.values.type);
  return { valuesOf(samples, real), real == ScalarType::Float64, samples.components };
}

void Chunk::passOn() const
{
  // Only arrays with a version can be looked up, since the address of any other may be reused.
  const UnstructuredMesh& given = submesh.mesh->given;
  for (const ArrayView& array : { given.points, given.cells.connectivity, given.cells.offsets,
         given.types, given.faceLocations, given.faceStream })
  {
    for (const ArrayCopy& copy : loaded_->arrays)
    {
      if (array.version != 0 && array.data == copy.original.data)
      {
        copy.passOn(*partition);
      }
    }
  }
}

} // namespace halvix::unstructured
