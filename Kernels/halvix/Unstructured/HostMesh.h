// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/HostCopies.h"
#include "halvix/Unstructured/MeshView.h"

namespace halvix::unstructured
{

/// Which types of cell a mesh has.
class TypeSet
{
public:
  /// Throws BadInput if the types do not fit the cells.
  explicit TypeSet(const UnstructuredMesh& mesh);

  [[nodiscard]] const std::vector<CellType>& list() const { return types_; }
  [[nodiscard]] bool has(CellType type) const;

  /// Of the cells that are more than vertices. Both are 0 if there is none.
  [[nodiscard]] int leastDimension() const;
  [[nodiscard]] int greatestDimension() const;

private:
  std::vector<CellType> types_;
};

/// Whether both are views of the same memory.
bool viewTheSame(const UnstructuredMesh& a, const UnstructuredMesh& b);

/// A mesh in host memory, as kernels read it. Types and offsets that say nothing are left out.
class HostMesh
{
public:
  /// Throws BadInput for arrays that do not fit together. The cells are not checked yet.
  explicit HostMesh(const UnstructuredMesh& mesh);

  /// Throws BadInput, naming the first malformed cell, if there is one.
  void checkCells() const;
  [[noreturn]] void rejectCell(Index cell) const;

  /// For each point, a bit for each dimension that one of its cells has. The cells must have been
  /// checked.
  [[nodiscard]] std::vector<std::uint32_t> dimensionsAtPoints() const;

  /// What its copy on a GPU takes.
  [[nodiscard]] Index deviceBytes() const;

  UnstructuredMesh given;
  TypeSet types;
  MeshView view;
  bool hasGhosts = false;

private:
  void readFaces();
  void readFlags();

  mesh::HostCopies copies_;
  std::vector<Array> made_;
};

/// All cells at some of a mesh's points, with their points. Both keep their order.
struct Submesh
{
  std::shared_ptr<const HostMesh> mesh;

  /// The points whose cells are all here.
  mesh::OwnRange own;

  /// The number of each point and cell in the whole mesh. Null if this is the whole mesh.
  std::shared_ptr<const std::vector<Local>> points{};
  std::shared_ptr<const std::vector<Local>> cells{};

  [[nodiscard]] bool isWhole() const { return !points; }
  [[nodiscard]] Local pointInWhole(Index point) const
  {
    return points ? (*points)[point] : static_cast<Local>(point);
  }
  [[nodiscard]] Local cellInWhole(Index cell) const
  {
    return cells ? (*cells)[cell] : static_cast<Local>(cell);
  }

  /// Exactly one submesh owns each cell that has points.
  [[nodiscard]] bool ownsCell(Index cell) const
  {
    const PointList corners = mesh->view.pointsOf(cell);
    return corners.size > 0 && own.holds(corners[0]);
  }

  /// The part around some of its own points. The cells must have been checked.
  [[nodiscard]] Submesh around(mesh::OwnRange range) const;
};

} // namespace halvix::unstructured
