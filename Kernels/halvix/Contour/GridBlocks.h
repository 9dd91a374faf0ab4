// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Contour/Contour.h"

#include <cmath>
#include <string>
#include <vector>

/// The steps on the host that join the blocks of a composite grid before they are contoured, or
/// find the seams that they leave otherwise. The blocks may lie on any ranks.
namespace halvix
{

struct GridBlock
{
  Grid grid;

  /// Set if the array is on the cells. The grid's `missingValue` is then that of the cells.
  ArrayView cellValues{};

  /// The cells that a mean leaves out, and those that another block owns.
  Flags hiddenCells{};
  Flags ghostCells{};
};

struct JoinedBlocks
{
  /// One for each block. They may still view the blocks' arrays.
  std::vector<Grid> grids;

  /// The same on all ranks.
  std::vector<std::string> warnings;
};

/// Copies each block that others continue into a grid with a halo of their cells, and averages cell
/// arrays. The contours of these grids have the blocks' sources, and global ids that need no
/// offset. All ranks must call this. Throws BadInput.
HALVIX_EXPORT JoinedBlocks joinBlocks(
  const std::vector<GridBlock>& blocks, const Collectives& ranks, Progress& progress);

HALVIX_EXPORT std::string warningOfNothingToJoin();

/// Where two blocks touch, with the range of its samples.
struct Seam
{
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  bool onCells = false;

  /// Whether joinBlocks would join them.
  bool conforms = true;
};

/// The seams of all ranks that have no ghost cells behind them. The grid of a cell array must hold
/// its means. All ranks must call this. Throws BadInput.
HALVIX_EXPORT std::vector<Seam> findSeams(
  const std::vector<GridBlock>& blocks, const Collectives& ranks);

/// Warns of the cracks and the caps that a contour of unjoined blocks has on these seams.
HALVIX_EXPORT std::vector<std::string> warningsOfSeams(
  const std::vector<Seam>& seams, const ContourParameters& parameters);

} // namespace halvix
