// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Runtime/Algorithm.h"
#include "halvix/Spatial/Grid.h"

#include <vector>

namespace halvix
{

enum class Precision
{
  Single,
  Double,

  /// The precision of the grid's coordinates. A uniform grid gets single precision, unless a float
  /// could not resolve a thousandth of the spacing somewhere in the whole grid.
  Automatic
};

struct ContourParameters
{
  std::vector<double> isovalues;

  /// Caps the surface on the outer faces of the whole grid.
  bool closeBorders = false;

  Precision precision = Precision::Automatic;

  /// Use 64-bit offsets and connectivity even where 32 bits would do.
  bool wideIndices = false;

  /// Which of Surface's optional arrays to fill.
  bool normals = true;
  bool gradients = false;
  bool scalars = false;
  bool vertexSources = false;
  bool cellSources = false;
  bool globalIds = false;

  /// The inside is below the isovalue. This turns the normals, the winding and the caps.
  bool insideOut = false;

  /// Keeps vertices so far from the samples that they differ from them as floats.
  bool avoidSamples = false;

  /// Contours grids that continue each other as parts of one grid, in place of Grid::whole. They
  /// are copied in each run, and nothing is kept on the devices. Meshes are joined in the points
  /// that coincide, whatever their block.
  bool joinBlocks = false;

  /// Lets the ghost cells of a mesh give a surface too.
  bool ghostCells = false;
};

/// Triangles, or line segments for a 2D grid. Cells are ordered by isovalue, and then by their
/// position in the grid. Caps come last. A mesh has each isovalue's caps after its surface, and a
/// mesh of lines gives cells with one corner.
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

  /// An id for each vertex (Int64), below globalIdCount(). Pieces of one whole grid give the same
  /// id to a vertex that they share.
  HostArray globalIds;

  /// For a mesh, in place of `edges`: the two points that each vertex lies between (Int32).
  HostArray edgeEnds;

  /// The cells with one corner and with two, where a mesh of mixed dimensions gives fewer than
  /// `cornersPerCell`. In `cellSources` they come first, in that order.
  std::array<HostArray, 2> lowerOffsets;
  std::array<HostArray, 2> lowerConnectivity;

  [[nodiscard]] Index vertexCount() const { return points.size / 3; }

  /// Of the cells with this many corners, up to `cornersPerCell`.
  [[nodiscard]] const HostArray& connectivityOf(int corners) const
  {
    return corners == cornersPerCell ? connectivity : lowerConnectivity[corners - 1];
  }

  [[nodiscard]] Index cellCount() const
  {
    return lowerConnectivity[0].size + lowerConnectivity[1].size / 2 +
      connectivity.size / cornersPerCell;
  }
};

struct ContourResult
{
  /// One for each grid.
  std::vector<Surface> surfaces;
  Report report;
};

/// The size of the range that a grid's global ids are drawn from.
HALVIX_EXPORT Index globalIdCount(const Grid& grid, Index isovalues);

/// Marching cubes with shared vertices. docs/surfaces.md gives the rules and the method.
///
/// On one backend the result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT Contour : public Algorithm
{
public:
  ContourResult run(const Execution& execution, const std::vector<Grid>& grids,
    const ContourParameters& parameters);
};

} // namespace halvix
