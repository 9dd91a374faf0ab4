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
  /// None.
  VertexCells() = default;

  /// A point's cell is the first that holds it alone. Throws BadInput for one past the points.
  explicit VertexCells(vtkDataSet& dataset);

  explicit operator bool() const { return inStep_ || !cells_.empty(); }

  /// A cell array with a tuple for each point, which is zero for a point without a cell.
  [[nodiscard]] vtkSmartPointer<vtkAbstractArray> onPoints(vtkAbstractArray& array) const;

private:
  /// Cell i holds point i.
  bool inStep_ = false;

  std::vector<Index> cells_;
  Index cellCount_ = 0;
};

/// The points past `owned` are ghosts.
struct PointBlock
{
  vtkSmartPointer<vtkDataArray> positions;
  Index owned;
};

/// Each block's points with a vertex cell each, and with ghost flags on both.
std::vector<vtkSmartPointer<vtkPolyData>> verticesAt(const std::vector<PointBlock>& blocks);

} // namespace halvix::filters
