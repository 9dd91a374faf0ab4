// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Grid.h"
#include "halvix/Runtime/Algorithm.h"

#include <vector>

namespace halvix
{

enum class Precision
{
  Single,
  Double,

  /// That of the grid's coordinates. For a uniform grid single, unless that could not resolve a
  /// thousandth of a step somewhere in the whole grid.
  Automatic
};

struct ContourParameters
{
  std::vector<double> isovalues;

  /// Caps the surface on the outer faces of the whole grid.
  bool closeBorders = false;

  Precision precision = Precision::Automatic;

  /// 64-bit offsets and connectivity, also where 32 bits would do.
  bool wideIndices = false;

  /// Which of Surface's optional arrays to fill.
  bool normals = true;
  bool gradients = false;
  bool scalars = false;
  bool vertexSources = false;
  bool cellSources = false;
  bool globalIds = false;
};

/// Triangles, or a flat grid's line segments. They come by isovalue, and then in the grid's order.
/// Caps come last.
struct Surface
{
  int cornersPerCell = 3;

  /// Three values a vertex. Lines have no normals.
  HostArray points;
  HostArray normals;
  HostArray gradients;

  /// Each vertex's isovalue.
  HostArray scalars;

  /// Cell c has the vertices connectivity[offsets[c]] up to connectivity[offsets[c + 1] - 1].
  HostArray offsets;
  HostArray connectivity;

  /// Vertex sources. With e = edges[v] (Int64), vertex v lies the fraction weights[v] (Float64) of
  /// the way from sample e / 4 to sample e / 4 + edgeStrides[e % 4].
  HostArray edges;
  HostArray weights;
  std::array<Index, 4> edgeStrides{};

  /// The grid cell that each cell lies in (Int64).
  HostArray cellSources;

  /// Equal where pieces of one whole grid share a vertex, and below globalIdCount() (Int64).
  HostArray globalIds;

  [[nodiscard]] Index vertexCount() const { return points.size / 3; }
  [[nodiscard]] Index cellCount() const { return connectivity.size / cornersPerCell; }
};

struct ContourResult
{
  /// One for each grid.
  std::vector<Surface> surfaces;
  Report report;
};

/// The size of the range that a grid's global ids are drawn from.
HALVIX_EXPORT Index globalIdCount(const Grid& grid, Index isovalues);

/// Marching cubes with shared vertices. docs/contour.md gives the rules and the method.
///
/// On one backend the result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT Contour : public Algorithm
{
public:
  ContourResult run(const Execution& execution, const std::vector<Grid>& grids,
    const ContourParameters& parameters);
};

} // namespace halvix
