// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Arrays.h"
#include "../Common/Leaves.h"
#include "Schema.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/Lists.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnstructuredGrid.h>

#include <atomic>
#include <limits>

namespace halvix::filters
{
namespace
{

/// The cell array that holds any one-point cells. Its indices are also the dataset's cell ids.
vtkCellArray* firstCellsOf(vtkDataSet& dataset)
{
  if (auto* const poly = vtkPolyData::SafeDownCast(&dataset))
  {
    return poly->GetVerts();
  }
  auto* const grid = vtkUnstructuredGrid::SafeDownCast(&dataset);
  return grid ? grid->GetCells() : nullptr;
}

/// Whether the first `count` values are 0, 1, 2 and so on.
bool countsUp(vtkDataArray& array, Index count)
{
  std::atomic<bool> does{ array.GetNumberOfValues() >= count };
  withTypedArray(array,
    [&](auto& typed)
    {
      parallelFor(does ? count : 0, lightGrain,
        [&](Index begin, Index end)
        {
          while (begin < end && static_cast<Index>(typed.GetTypedComponent(begin, 0)) == begin)
          {
            ++begin;
          }
          if (begin < end)
          {
            does = false;
          }
        });
    });
  return does;
}

/// An array for each block, with `extra` values more than it has points.
std::vector<HostArray> arraysFor(
  const std::vector<PointBlock>& blocks, ScalarType type, Index extra)
{
  std::vector<HostArray> arrays = mapped(blocks,
    [&](const PointBlock& block) {
      return HostArray{ nullptr, type, block.positions->GetNumberOfTuples() + extra };
    });
  allocateTogether(arrays);
  return arrays;
}

void flagGhosts(const HostArray& array, Index owned, std::uint8_t flag)
{
  parallelFor(array.size, 4 * lightGrain,
    [&, flags = array.as<std::uint8_t>()](Index begin, Index end)
    {
      const Index firstGhost = std::clamp(owned, begin, end);
      std::fill(flags + begin, flags + firstGhost, 0);
      std::fill(flags + firstGhost, flags + end, flag);
    });
}

} // namespace

ParticleVertices::ParticleVertices(vtkDataSet& dataset)
  : cellCount_(dataset.GetNumberOfCells())
{
  vtkCellArray* const cells = firstCellsOf(dataset);
  const Index points = dataset.GetNumberOfPoints();
  isIdentity_ = cells && countsUp(*cells->GetOffsetsArray(), points + 1) &&
    countsUp(*cells->GetConnectivityArray(), points);
  const vtkNew<vtkIdList> corners;
  for (Index cell = cells && !isIdentity_ ? cells->GetNumberOfCells() - 1 : -1; cell >= 0; --cell)
  {
    if (cells->GetCellSize(cell) == 1)
    {
      cells->GetCellAtId(cell, corners);
      const Index point = corners->GetId(0);
      if (point < 0 || point >= points)
      {
        throw BadInput(text("Cell ", cell, " holds point ", point, ", and there are ", points,
          " points. Correct or remove the cells."));
      }
      cells_.resize(points, -1);
      cells_[point] = cell;
    }
  }
}

vtkSmartPointer<vtkAbstractArray> ParticleVertices::onPoints(vtkAbstractArray& array) const
{
  requireTuples(array, cellCount_, "cells");
  if (isIdentity_)
  {
    return &array;
  }
  auto moved = emptyLike(array);
  moved->SetNumberOfTuples(static_cast<Index>(cells_.size()));
  if (auto* const numbers = vtkDataArray::SafeDownCast(moved))
  {
    numbers->Fill(0);
  }
  for (std::size_t point = 0; point < cells_.size(); ++point)
  {
    if (cells_[point] >= 0)
    {
      moved->SetTuple(static_cast<Index>(point), cells_[point], &array);
    }
  }
  return moved;
}

std::vector<vtkSmartPointer<vtkPolyData>> verticesAt(const std::vector<PointBlock>& blocks)
{
  const bool isWide = std::any_of(blocks.begin(), blocks.end(),
    [](const PointBlock& block)
    { return block.positions->GetNumberOfTuples() >= std::numeric_limits<std::int32_t>::max(); });
  const ScalarType idType = indexType(isWide);
  const std::vector<HostArray> offsets = arraysFor(blocks, idType, 1);
  const std::vector<HostArray> connectivity = arraysFor(blocks, idType, 0);
  const std::vector<HostArray> pointFlags = arraysFor(blocks, ScalarType::UInt8, 0);
  const std::vector<HostArray> cellFlags = arraysFor(blocks, ScalarType::UInt8, 0);
  parallelFor(static_cast<Index>(blocks.size()), 1,
    [&](Index block, Index /*end*/)
    {
      fillRegularOffsets(offsets[block], 1);
      fillRegularOffsets(connectivity[block], 1);
      flagGhosts(pointFlags[block], blocks[block].owned, vtkDataSetAttributes::DUPLICATEPOINT);
      flagGhosts(cellFlags[block], blocks[block].owned, vtkDataSetAttributes::DUPLICATECELL);
    });
  std::vector<vtkSmartPointer<vtkPolyData>> outputs;
  for (const auto& [positions, owned] : blocks)
  {
    const std::size_t block = outputs.size();
    vtkPolyData& output = *outputs.emplace_back(vtkSmartPointer<vtkPolyData>::New());
    const vtkNew<vtkPoints> points;
    points->SetData(positions);
    output.SetPoints(points);
    const vtkNew<vtkCellArray> cells;
    cells->SetData(adopt(offsets[block], 1, nullptr), adopt(connectivity[block], 1, nullptr));
    output.SetVerts(cells);
    output.GetPointData()->AddArray(
      adopt(pointFlags[block], 1, vtkDataSetAttributes::GhostArrayName()));
    output.GetCellData()->AddArray(
      adopt(cellFlags[block], 1, vtkDataSetAttributes::GhostArrayName()));

    setFieldData<vtkTypeInt64Array>(
      output, particleCountsName, { owned, positions->GetNumberOfTuples() - owned });
  }
  return outputs;
}

} // namespace halvix::filters
