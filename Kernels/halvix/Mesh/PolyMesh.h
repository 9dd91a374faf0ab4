// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Execution.h"

#include <array>
#include <vector>

namespace halvix
{

/// The kinds of cells, in the order in which they are numbered, as in vtkPolyData.
enum CellKind
{
  VertexCells,
  LineCells,
  PolygonCells,
  StripCells
};

constexpr int cellKinds = 4;

/// Cell c has the points connectivity[offsets[c]] up to connectivity[offsets[c + 1] - 1]. Without
/// offsets, each cell has `corners` points. Both arrays are of any integer type.
struct CellList
{
  ArrayView connectivity{};
  ArrayView offsets{};
  int corners = 3;

  [[nodiscard]] Index count() const
  {
    return offsets.size > 0 ? offsets.size - 1 : corners > 0 ? connectivity.size / corners : 0;
  }
};

/// One piece of a surface. The pieces of all ranks are one surface: they meet in points with the
/// same global id, in ghost cells, or in border points that coincide.
struct PolyMesh
{
  /// The x, y and z of each point in turn, of any type.
  ArrayView points{};

  std::array<CellList, cellKinds> cells{};

  /// Ghost cells and hidden cells, and hidden points. Cells with a point that is hidden or not
  /// finite are no part of the surface either.
  Flags skippedCells{};
  Flags hiddenPoints{};

  /// Optional, with one value for each point.
  ArrayView globalIds{};

  /// Optional, with three values for each point or cell. The output gets new normals in their
  /// place, on the same side of the surface.
  ArrayView pointNormals{};
  ArrayView cellNormals{};

  /// Arrays with the same number of values for each cell. Those with whole numbers that mark
  /// regions are labels, whose borders a Decimator keeps.
  std::vector<ArrayView> cellLabels{};

  /// Optional, with the same number of values for each point. A Decimator keeps the stitched points
  /// apart at which they differ.
  ArrayView textureCoordinates{};

  [[nodiscard]] Index pointCount() const { return points.size / 3; }

  [[nodiscard]] Index cellCount() const
  {
    return cells[0].count() + cells[1].count() + cells[2].count() + cells[3].count();
  }
};

/// What all algorithms on surfaces are told.
struct MeshParameters
{
  /// Also join the border edges that coincide within one piece, as in a file whose triangles each
  /// have points of their own.
  bool stitchBorders = true;
};

/// What an algorithm has made of one piece.
struct MeshOutput
{
  /// If so, the points and cells are the input's, in the same order, and no cells or sources are
  /// given here.
  bool keepsCells = true;

  /// Float if that holds the input's points exactly, else double. Empty if none has changed.
  Array points;

  /// Float, with three values for each point or cell. Empty if the input's still hold.
  Array pointNormals;
  Array cellNormals;

  /// By kind. They are Int64 if the input's connectivity has 64 bits, else Int32.
  std::array<Array, cellKinds> offsets;
  std::array<Array, cellKinds> connectivity;

  /// The input point or cell whose values each one takes (Int32).
  Array pointSources;
  Array cellSources;

  /// The part of each point and cell. Only SurfaceParts gives them, as Int32 even if they are
  /// empty.
  Array pointParts;
  Array cellParts;

  [[nodiscard]] std::vector<Array*> arrays()
  {
    std::vector all{ &points, &pointNormals, &cellNormals, &pointSources, &cellSources, &pointParts,
      &cellParts };
    for (int kind = 0; kind < cellKinds; ++kind)
    {
      all.insert(all.end(), { &offsets[kind], &connectivity[kind] });
    }
    return all;
  }
};

struct MeshResult
{
  /// One for each piece.
  std::vector<MeshOutput> pieces;

  Report report;
};

} // namespace halvix
