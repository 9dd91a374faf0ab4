// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Unstructured/HostMesh.h"

namespace halvix::unstructured
{
namespace
{

/// Calls `visit(value, isPoint)` for a cell's part of the face stream.
template <class Visit>
void forEachInStream(const MeshView& view, Index cell, const Visit& visit)
{
  if (view.givenType(cell) == CellType::Polyhedron)
  {
    visit(view.faceStream[view.faceLocations[cell]], false);
    view.forEachListedFace(cell,
      [&](const PointList& face)
      {
        visit(face.size, false);
        for (int corner = 0; corner < face.size; ++corner)
        {
          visit(face[corner], true);
        }
      });
  }
}

/// The same for its part of the connectivity.
template <class Visit>
void forEachInConnectivity(const MeshView& view, Index cell, const Visit& visit)
{
  const PointList points = view.pointsOf(cell);
  for (int corner = 0; corner < points.size; ++corner)
  {
    visit(points[corner], true);
  }
}

std::vector<Local> pointsUsedBy(
  const MeshView& view, const std::vector<Local>& cells, mesh::OwnRange range)
{
  const Array used =
    tabulateOnHost<std::uint8_t>(view.pointCount, [&](Index point) { return range.holds(point); });
  const auto mark = [flags = used.as<std::uint8_t>()](Index value, bool isPoint)
  {
    if (isPoint && atomic::load(flags + value) == 0)
    {
      atomic::store(flags + value, 1);
    }
  };
  forEachOnHost(static_cast<Index>(cells.size()),
    [&](Index index)
    {
      forEachInConnectivity(view, cells[index], mark);
      forEachInStream(view, cells[index], mark);
    });
  return selectOnHost(view.pointCount, [&](Index point) { return used.as<std::uint8_t>()[point]; });
}

/// The offsets and the renumbered values of the lists that `forEachValue(cell, visit)` reads.
template <class ForEachValue>
std::pair<Array, Array> copyLists(const std::vector<Local>& cells,
  const PooledList<Local>& renumbered, const ForEachValue& forEachValue)
{
  const auto count = static_cast<Index>(cells.size());
  const Array offsets = offsetsOnHost(count,
    [&](Index index)
    {
      Index size = 0;
      forEachValue(cells[index], [&](Index /*value*/, bool /*isPoint*/) { ++size; });
      return size;
    });
  Array values{ nullptr, ScalarType::Int32, offsets.as<Index>()[count] };
  allocateArrays({ &values });
  forEachOnHost(count,
    [&](Index index)
    {
      Local* next = values.as<Local>() + offsets.as<Index>()[index];
      forEachValue(cells[index],
        [&](Index value, bool isPoint)
        { *next++ = isPoint ? renumbered[value] : static_cast<Local>(value); });
    });
  return { offsets, values };
}

} // namespace

Submesh Submesh::around(mesh::OwnRange range) const
{
  const MeshView& view = mesh->view;
  std::vector<Local> ownCells = selectOnHost(view.cells.count,
    [&](Index cell)
    {
      bool touches = false;
      forEachInConnectivity(
        view, cell, [&](Index point, bool /*isPoint*/) { touches |= range.holds(point); });
      return touches;
    });
  std::vector<Local> ownPoints = pointsUsedBy(view, ownCells, range);
  const PooledList<Local> renumbered(view.pointCount);
  forEachOnHost(static_cast<Index>(ownPoints.size()),
    [&](Index index) { renumbered[ownPoints[index]] = static_cast<Local>(index); });

  const auto arrays = std::make_shared<std::vector<Array>>();
  const auto held = [&](const Array& array) -> ArrayView { return arrays->emplace_back(array); };
  const auto bytesOfCells = [&](const void* bytes)
  {
    return held(
      pickOnHost({ bytes, ScalarType::UInt8, bytes ? view.cells.count : 0 }, 1, ownCells));
  };
  UnstructuredMesh part;
  part.memory = arrays;
  part.points = held(pickOnHost(
    { view.positions.data, realType(view.positions.isDouble), 3 * view.pointCount }, 3, ownPoints));
  const auto [offsets, connectivity] = copyLists(ownCells, renumbered,
    [&](Index cell, const auto& visit) { forEachInConnectivity(view, cell, visit); });
  part.cells = { held(connectivity), held(offsets) };
  part.types = bytesOfCells(view.types);
  part.type = view.type;
  if (view.faceLocations.data)
  {
    const auto [locations, stream] = copyLists(ownCells, renumbered,
      [&](Index cell, const auto& visit) { forEachInStream(view, cell, visit); });
    part.faceLocations = held(locations);
    part.faceStream = held(stream);
  }
  auto made = std::make_shared<HostMesh>(part);
  made->view.dimension = view.dimension;
  made->view.flags =
    view.flags ? static_cast<const std::uint8_t*>(bytesOfCells(view.flags).data) : nullptr;

  const auto inWhole = [](std::vector<Local> numbers, const std::vector<Local>* table)
  {
    forEachOnHost(table ? static_cast<Index>(numbers.size()) : 0,
      [&](Index index) { numbers[index] = (*table)[numbers[index]]; });
    return std::make_shared<const std::vector<Local>>(std::move(numbers));
  };
  return { made, { renumbered[range.first], range.count },
    inWhole(std::move(ownPoints), points.get()), inWhole(std::move(ownCells), cells.get()) };
}

} // namespace halvix::unstructured
