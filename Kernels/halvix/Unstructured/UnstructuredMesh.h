// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/PolyMesh.h"

#include <optional>

namespace halvix
{

/// The linear cells, with VTK's numbers and its order of corners.
enum class CellType : std::uint8_t
{
  Empty,
  Vertex,
  PolyVertex,
  Line,
  PolyLine,
  Triangle,
  TriangleStrip,
  Polygon,
  Pixel,
  Quad,
  Tetrahedron,
  Voxel,
  Hexahedron,
  Wedge,
  Pyramid,
  Polyhedron = 42
};

/// Cells of any mixture of types, in the caller's memory. It has fewer than 2^31 points and cells.
struct UnstructuredMesh
{
  /// The x, y and z of each point in turn, of any type.
  ArrayView points{};

  CellList cells{};

  /// A CellType for each cell (UInt8). Without them, all cells are of `type`.
  ArrayView types{};
  CellType type = CellType::Tetrahedron;

  /// The faces of polyhedra: the points of each face, and the faces of each cell.
  CellList faces{};
  CellList facesOfCells{};

  /// Or, as before VTK 9.4: where each polyhedron starts in a stream that holds its number of
  /// faces, and then the number of points and the points of each.
  ArrayView faceLocations{};
  ArrayView faceStream{};

  Flags hiddenCells{};

  /// The cells that another piece owns.
  Flags ghostCells{};

  /// Meshes with the same number, on any ranks, are the pieces of one block. Pieces meet in the
  /// points that coincide and, if all have `globalIds`, also have the same id.
  Index block = 0;
  ArrayView globalIds{};

  /// Whatever owns the arrays, if the mesh is to keep them alive.
  std::shared_ptr<const void> memory{};

  [[nodiscard]] Index pointCount() const { return points.size / 3; }
};

/// Values on the points or the cells of a mesh.
struct MeshField
{
  UnstructuredMesh mesh;

  /// The components of each point or cell in turn.
  ArrayView values{};
  int components = 1;
  bool onCells = false;

  /// A value that means "no data", as NaN does.
  std::optional<double> missingValue{};
  Flags hiddenPoints{};

  /// Execution::inputVersion speaks for the meshes alone, so that they stay on the devices from one
  /// time step to the next. The rest of a field is kept too while this is the same, and not 0.
  std::uint64_t version = 0;
};

/// The cells of polygonal data as a mesh, with the same numbers. Throws BadInput.
HALVIX_EXPORT UnstructuredMesh unstructuredMeshOf(const PolyMesh& surface);

/// Whether the mesh has none of the types of cell that only VTK's filters take, such as quadratic
/// ones, and has more than vertices.
HALVIX_EXPORT bool suitsKernels(const UnstructuredMesh& mesh);

} // namespace halvix
