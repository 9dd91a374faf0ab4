// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/UnstructuredMesh.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Unstructured/HostMesh.h"

namespace halvix
{

UnstructuredMesh unstructuredMeshOf(const PolyMesh& surface)
{
  constexpr std::array<CellType, cellKinds> typeOfKind{ CellType::PolyVertex, CellType::PolyLine,
    CellType::Polygon, CellType::TriangleStrip };
  UnstructuredMesh mesh;
  mesh.points = surface.points;
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    if (surface.cells[kind].count() == surface.cellCount())
    {
      mesh.cells = surface.cells[kind];
      mesh.type = typeOfKind[kind];
      return mesh;
    }
  }
  std::vector<Array> offsets;
  std::vector<Array> corners;
  std::vector<Array> types;
  Index earlier = 0;
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    mesh::HostCopies copies;
    const mesh::CellView cells = copies.cellsOf(surface.cells[kind]);
    const Index size = cells.count > 0 ? cells.begin(cells.count) : 0;
    if (size < 0 || size > surface.cells[kind].connectivity.size)
    {
      throw BadInput("The cells have offsets that lie outside the connectivity. Correct the mesh.");
    }
    offsets.push_back(
      tabulateOnHost<Index>(cells.count, [&](Index cell) { return earlier + cells.begin(cell); }));
    corners.push_back(
      tabulateOnHost<Index>(size, [&](Index at) { return cells.connectivity[at]; }));
    types.push_back(
      tabulateOnHost<std::uint8_t>(cells.count, [&](Index /*cell*/) { return typeOfKind[kind]; }));
    earlier += size;
  }
  offsets.push_back(tabulateOnHost<Index>(1, [&](Index /*cell*/) { return earlier; }));
  const auto arrays = std::make_shared<std::array<Array, 3>>(
    std::array{ joinOnHost(corners), joinOnHost(offsets), joinOnHost(types) });
  mesh.cells = { (*arrays)[0], (*arrays)[1] };
  mesh.types = (*arrays)[2];
  mesh.memory = arrays;
  return mesh;
}

bool suitsKernels(const UnstructuredMesh& mesh)
{
  // Prisms with more sides, quadratic cells, convex point sets, and cells of any order. A number
  // that VTK does not know either is left for the kernels to refuse.
  const auto isForVtk = [](CellType type)
  {
    const int number = static_cast<int>(type);
    return number == 15 || number == 16 || (number >= 21 && number <= 37) || number == 41 ||
      (number >= 68 && number <= 81);
  };
  const unstructured::TypeSet types(mesh);
  return types.greatestDimension() > 0 &&
    std::none_of(types.list().begin(), types.list().end(), isForVtk);
}

} // namespace halvix
