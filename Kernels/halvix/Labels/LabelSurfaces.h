// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Execution.h"
#include "halvix/Core/Extent.h"
#include "halvix/Runtime/Algorithm.h"
#include "halvix/Spatial/Box.h"

#include <optional>
#include <string>
#include <vector>

namespace halvix
{

/// A label for each voxel, with i running fastest.
struct LabelImage
{
  Extent extent{};

  /// Whole numbers of any type. NaN, hidden voxels and floats beyond 2^63 count as background.
  ArrayView labels{};
  Flags hidden{};

  /// The centre of voxel (i, j, k) lies at origin + i steps[0] + j steps[1] + k steps[2].
  Point origin{};
  std::array<Point, 3> steps{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };

  /// The voxels that are no ghosts, if not all.
  std::optional<Extent> owned{};

  /// Whether the next piece has the last plane of `owned` too, as is usual for values on points.
  bool sharesLastPlanes = false;

  /// For values on cells, a bit for each axis along which the grid has only one point.
  unsigned flatAxes = 0;

  /// Images with the same number, on any ranks, are the pieces of one block. They give the result
  /// of one image if they fill a box of one lattice. Any other image is closed by itself.
  std::optional<Index> block{};

  /// Sets `owned`, `sharesLastPlanes` and `flatAxes` for labels on the points or on the cells of a
  /// grid with these ghost cells.
  HALVIX_EXPORT void ownAllBut(const Extent& points, const Flags& ghostCells, bool onCells);
};

struct LabelParameters
{
  /// The labels to keep. Others count as background. Empty keeps all.
  std::vector<Index> labels;
  Index background = 0;

  /// Whether negative numbers in these two were given as the UInt64 with the same bits.
  bool areUnsigned = false;

  /// Of smoothing, up to 100. 0 gives the voxels' faces.
  int iterations = 16;

  bool wideConnectivity = false;
};

/// Triangles, each of which lies between two labels.
struct LabelSurface
{
  /// Float, or double if the image lies too far from the origin for that.
  Array points;
  Array offsets;
  Array connectivity;

  /// The label behind each triangle, and the one in front: Int32 if the input's type fits, else
  /// Int64, or UInt64 as LabelResult says.
  Array boundaryLabels;
};

struct LabelRow
{
  Index label;
  Index voxels;

  /// Of the label's surface.
  double volume;
  double area;
};

struct LabelResult
{
  /// One for each image.
  std::vector<LabelSurface> surfaces;

  /// For each image, a number that the pieces of one whole share.
  std::vector<Index> wholes;

  /// Whether a label is 2^63 or more. All labels are then the bits of a UInt64.
  bool areUnsigned = false;

  /// The labels of all images and ranks, in ascending order, without the background.
  std::vector<LabelRow> table;
  Report report;

  [[nodiscard]] bool isBefore(Index one, Index other) const
  {
    return areUnsigned && (one < 0) != (other < 0) ? other < 0 : one < other;
  }

  [[nodiscard]] std::string nameOf(Index label) const
  {
    return areUnsigned ? std::to_string(static_cast<std::uint64_t>(label)) : std::to_string(label);
  }
};

/// Finds the surfaces of all labels at once, by surface nets (Frisken, 2022). Two labels share
/// their interface, and each label's surface is closed. The background is in front of a triangle,
/// or else the greater label.
///
/// The result is the same, bit for bit, for every Execution, and pieces give that of their whole.
class HALVIX_EXPORT LabelSurfaces : public Algorithm
{
public:
  LabelResult run(const Execution& execution, const std::vector<LabelImage>& images,
    const LabelParameters& parameters);
};

/// For each row of the table, that label's triangles in all the surfaces, facing outwards and with
/// points of their own. The results are in host memory.
HALVIX_EXPORT std::vector<LabelSurface> splitByLabel(const LabelResult& result);

} // namespace halvix
