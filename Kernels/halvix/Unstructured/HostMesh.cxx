// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/HostMesh.h"

#include "halvix/Core/Errors.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Primitives/NoData.h"
#include "halvix/Unstructured/TopologyKernels.h"

#include <atomic>

namespace halvix::unstructured
{
namespace
{

void requireIndices(const char* what, const ArrayView& indices, Index least = 0)
{
  if (indices.size < least ||
    (indices.size > 0 && (!indices || indices.stride < 1 || indices.type >= ScalarType::Float32)))
  {
    throw BadInput(text("The mesh needs ", std::max(least, indices.size), " integers as its ", what,
      ". Correct the mesh."));
  }
}

const UnstructuredMesh& withValidSizes(const UnstructuredMesh& mesh)
{
  constexpr Index most = std::numeric_limits<Local>::max() - 1;
  if (std::max(mesh.pointCount(), mesh.cells.count()) > most)
  {
    throw BadInput(text("The mesh has ", mesh.pointCount(), " points and ", mesh.cells.count(),
      " cells, and one piece may have ", most, " of each. Use more ranks."));
  }
  if (mesh.points.size % 3 != 0 ||
    (mesh.points.size > 0 && (!mesh.points || mesh.points.stride < 1)))
  {
    throw BadInput(
      text("The mesh has ", mesh.points.size, " coordinates. Give three for each point."));
  }
  for (const CellList* const list : { &mesh.cells, &mesh.faces, &mesh.facesOfCells })
  {
    requireIndices("offsets", list->offsets);
    requireIndices("connectivity", list->connectivity,
      list->offsets.size > 0 || list->corners <= 0
        ? 0
        : roundUp(list->connectivity.size, list->corners));
  }
  requireIndices("face locations", mesh.faceLocations);
  requireIndices("face stream", mesh.faceStream);
  return mesh;
}

/// The range of a list in its connectivity, or an empty one if that is out of bounds.
std::pair<Index, Index> rangeIn(const mesh::CellView& lists, Index size, Index list)
{
  const bool exists = list >= 0 && list < lists.count;
  const Index first = exists ? lists.begin(list) : 0;
  const Index end = exists ? lists.begin(list + 1) : 0;
  return first >= 0 && first <= end && end <= size ? std::pair(first, end)
                                                   : std::pair<Index, Index>();
}

} // namespace

TypeSet::TypeSet(const UnstructuredMesh& mesh)
{
  const Index cells = mesh.cells.count();
  if (mesh.types.size == 0)
  {
    types_.assign(cells > 0 ? 1 : 0, mesh.type);
    return;
  }
  if (!mesh.types || mesh.types.size < cells || mesh.types.type != ScalarType::UInt8)
  {
    throw BadInput(text("The mesh has ", cells,
      " cells, and needs an unsigned byte for the type of each. Correct the mesh."));
  }
  mesh::HostCopies copies;
  const auto* const types =
    static_cast<const std::uint8_t*>(copies.packed(mesh.types, ScalarType::UInt8));
  std::array<std::uint8_t, 256> isPresent{};
  parallelFor(cells, 4 * lightGrain,
    [&](Index begin, Index end)
    {
      const bool isUniform = std::equal(types + begin + 1, types + end, types + begin);
      for (Index cell = isUniform ? end - 1 : begin; cell < end; ++cell)
      {
        if (atomic::load(&isPresent[types[cell]]) == 0)
        {
          atomic::store(&isPresent[types[cell]], 1);
        }
      }
    });
  for (std::size_t type = 0; type < isPresent.size(); ++type)
  {
    types_.insert(types_.end(), isPresent[type], static_cast<CellType>(type));
  }
}

bool TypeSet::has(CellType type) const
{
  return std::find(types_.begin(), types_.end(), type) != types_.end();
}

int TypeSet::leastDimension() const
{
  const auto first = std::lower_bound(types_.begin(), types_.end(), CellType::Line);
  return first == types_.end() ? 0 : dimensionOf(*first);
}

int TypeSet::greatestDimension() const
{
  return types_.empty() ? 0 : dimensionOf(types_.back());
}

HostMesh::HostMesh(const UnstructuredMesh& mesh)
  : given(withValidSizes(mesh))
  , types(mesh)
{
  view.positions = copies_.triplesOf(mesh.points);
  view.pointCount = mesh.pointCount();
  view.cells = copies_.cellsOf(mesh.cells);
  view.connectivitySize = mesh.cells.connectivity.size;
  view.dimension = types.greatestDimension();
  if (types.list().size() == 1)
  {
    view.type = types.list()[0];
    const Index corners = view.connectivitySize / view.cells.count;
    if (hasRegularOffsets(mesh.cells.offsets, corners))
    {
      view.cells.offsets = {};
      view.cells.corners = corners;
    }
  }
  else
  {
    view.types = static_cast<const CellType*>(copies_.packed(mesh.types, ScalarType::UInt8));
  }
  if (types.has(CellType::Polyhedron))
  {
    readFaces();
  }
  readFlags();
}

void HostMesh::readFaces()
{
  if (given.faceLocations.size >= view.cells.count)
  {
    view.faceLocations = copies_.indicesOf(given.faceLocations);
    view.faceStream = copies_.indicesOf(given.faceStream);
    view.streamSize = given.faceStream.size;
    return;
  }
  // Whatever is out of bounds becomes a cell without faces or a face without points.
  mesh::HostCopies copies;
  const mesh::CellView faces = copies.cellsOf(given.faces);
  const mesh::CellView ofCells = copies.cellsOf(given.facesOfCells);
  const auto forEachValue = [&](Index cell, const auto& visit)
  {
    const auto [first, end] = rangeIn(ofCells, given.facesOfCells.connectivity.size, cell);
    if (view.givenType(cell) == CellType::Polyhedron)
    {
      visit(end - first);
      for (Index face = first; face < end; ++face)
      {
        const auto [from, to] =
          rangeIn(faces, given.faces.connectivity.size, ofCells.connectivity[face]);
        visit(to - from);
        for (Index at = from; at < to; ++at)
        {
          visit(faces.connectivity[at]);
        }
      }
    }
  };
  const Array locations = made_.emplace_back(offsetsOnHost(view.cells.count,
    [&](Index cell)
    {
      Index size = 0;
      forEachValue(cell, [&](Index /*value*/) { ++size; });
      return size;
    }));
  view.streamSize = locations.as<Index>()[view.cells.count];
  Array stream{ nullptr, ScalarType::Int32, view.streamSize };
  allocateArrays({ &stream });
  forEachOnHost(view.cells.count,
    [&](Index cell)
    {
      Local* next = stream.as<Local>() + locations.as<Index>()[cell];
      forEachValue(cell, [&](Index value) { convertFrom(&value, 1, 1, next++); });
    });
  view.faceLocations = { locations.memory.get(), true };
  view.faceStream = { made_.emplace_back(stream).memory.get(), false };
}

void HostMesh::readFlags()
{
  if (given.hiddenCells.bytes || given.ghostCells.bytes)
  {
    view.flags = made_
                   .emplace_back(tabulateOnHost<std::uint8_t>(view.cells.count,
                     [&](Index cell)
                     {
                       return (isSet(given.hiddenCells, cell) ? HiddenCell : 0) |
                         (isSet(given.ghostCells, cell) ? GhostCell : 0);
                     }))
                   .as<std::uint8_t>();
    hasGhosts = given.ghostCells.bytes != nullptr;
  }
}

bool viewTheSame(const UnstructuredMesh& a, const UnstructuredMesh& b)
{
  const auto addressesOf = [](const UnstructuredMesh& one)
  {
    return std::array{ one.points.data, one.cells.connectivity.data, one.cells.offsets.data,
      one.types.data, one.faceStream.data, one.faceLocations.data, one.globalIds.data };
  };
  return addressesOf(a) == addressesOf(b) && a.block == b.block;
}

void HostMesh::checkCells() const
{
  Index cellsFromFault = 0;
  forEachOnHost(view.cells.count, CheckCells{ view, &cellsFromFault });
  if (cellsFromFault > 0)
  {
    rejectCell(view.cells.count - cellsFromFault);
  }
}

void HostMesh::rejectCell(Index cell) const
{
  const CellType type = view.givenType(cell);
  const auto describe = [&]() -> std::string
  {
    const CheckCells check{ view, nullptr };
    Index at = view.cells.begin(cell);
    switch (check.faultOf(cell))
    {
      case Fault::Type:
        return text(
          "has the type ", static_cast<int>(type), ", which is not that of a linear cell");
      case Fault::CornerCount:
        return text("has ", view.pointsOf(cell).size, " points, and its type ",
          static_cast<int>(type), " needs ",
          type == CellType::Polyhedron ? "4 or more" : text(cornersOf(type)));
      case Fault::Point:
        while (check.arePoints(view.cells.connectivity, at, at + 1))
        {
          ++at;
        }
        return text("names point ", view.cells.connectivity[at], ", and the mesh has ",
          view.pointCount, " points");
      case Fault::Faces:
        return "is a polyhedron whose faces are missing, cut short, or have fewer than 3 points";
      case Fault::ForeignPoint:
        return "is a polyhedron with a face whose points are not all among the cell's points";
      case Fault::Open:
        return "is an open polyhedron: one of its edges belongs to one face only";
      default:
        return "has offsets that lie outside the connectivity, or go backwards";
    }
  };
  throw BadInput(text("Cell ", cell, " ", describe(),
    ". Correct the mesh. If a filter made it, as Clip may from polyhedra, apply that filter after "
    "this one instead."));
}

std::vector<std::uint32_t> HostMesh::dimensionsAtPoints() const
{
  std::vector<std::uint32_t> dimensions(view.pointCount);
  forEachOnHost(view.cells.count,
    [&](Index cell)
    {
      const PointList points = view.pointsOf(cell);
      const std::uint32_t bit = 1U << dimensionOf(view.givenType(cell));
      for (int corner = 0; corner < points.size; ++corner)
      {
        if ((atomic::load(&dimensions[points[corner]]) & bit) == 0)
        {
          atomic::setBits(&dimensions[points[corner]], bit);
        }
      }
    });
  return dimensions;
}

Index HostMesh::deviceBytes() const
{
  const Index listsOfCells = (view.cells.offsets.data ? 1 : 0) + (view.faceLocations.data ? 1 : 0);
  return view.pointCount * (view.positions.isDouble ? 24 : 12) +
    (view.connectivitySize + view.streamSize + listsOfCells * view.cells.count) * bytesOf<Local> +
    view.cells.count * ((view.types ? 1 : 0) + (view.flags ? 1 : 0));
}

} // namespace halvix::unstructured
