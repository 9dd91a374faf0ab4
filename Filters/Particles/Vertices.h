// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <vector>

/// Cells of one point.
namespace halvix::filters
{

/// Which cell, if any, belongs to each point of a dataset.
class VertexCells
{
public:
  /// No point has a cell.
  VertexCells() = default;

  /// A point's cell is the first one-point cell on it. Throws BadInput for a point id out of range.
  explicit VertexCells(vtkDataSet& dataset);

  explicit operator bool() const { return isIdentity_ || !cells_.empty(); }

  /// Rearranges cell data to have a tuple for each point, which is zero for a point without a cell.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> onPoints(vtkAbstractArray& array) const;

private:
  /// Whether cell i holds point i, for every point. `cells_` is then empty.
  bool isIdentity_ = false;

  std::vector<Index> cells_;
  Index cellCount_ = 0;
};

/// The points past `owned` are ghosts.
struct PointBlock
{
  vtkSmartPointer<vtkDataArray> positions;
  Index owned;
};

/// Makes a vtkPolyData for each block, with a vertex cell for each point and ghost flags on both.
std::vector<vtkSmartPointer<vtkPolyData>> verticesAt(const std::vector<PointBlock>& blocks);

} // namespace halvix::filters
