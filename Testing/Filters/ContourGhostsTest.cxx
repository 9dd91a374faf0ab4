// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"

#include <vtkAppendFilter.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointDataToCellData.h>
#include <vtkRTAnalyticSource.h>
#include <vtkUnsignedCharArray.h>

#include <set>

/// One process asks for the pieces in turn.
namespace halvix::test
{
namespace
{

class ContourGhosts : public ContourFixture
{
protected:
  static constexpr int pieces = 3;

  /// A point is its position, its isovalue and its normal, and a cell is its points.
  using Corner = std::vector<double>;
  using Cell = std::vector<Corner>;

  struct Cells
  {
    std::multiset<Cell> owned;
    std::multiset<Cell> ghosts;
  };

  static Cells cellsOfSurface(vtkPolyData& surface)
  {
    Cells cells;
    for (vtkIdType index = 0; index < surface.GetNumberOfCells(); ++index)
    {
      Cell cell;
      for (const vtkIdType point : cornersOf(surface, index))
      {
        Corner& corner = cell.emplace_back(3);
        surface.GetPoint(point, corner.data());
        corner.push_back(surface.GetPointData()->GetScalars()->GetTuple1(point));
        if (vtkDataArray* const normals = surface.GetPointData()->GetNormals())
        {
          const double* const normal = normals->GetTuple3(point);
          corner.insert(corner.end(), normal, normal + 3);
        }
      }
      vtkUnsignedCharArray* const flags = surface.GetCellGhostArray();
      (flags && flags->GetValue(index) != 0 ? cells.ghosts : cells.owned).insert(cell);
    }
    return cells;
  }

  /// The ghosts are cells of the whole, and hold all that lie within `rings` of the owned ones.
  static void expectGhostsAround(const Cells& piece, const std::multiset<Cell>& whole, int rings)
  {
    EXPECT_FALSE(piece.ghosts.empty());
    std::multiset<Cell> all = piece.owned;
    all.insert(piece.ghosts.begin(), piece.ghosts.end());
    EXPECT_TRUE(std::includes(whole.begin(), whole.end(), all.begin(), all.end()));
    std::multiset<Cell> reached = piece.owned;
    for (int ring = 0; ring < rings; ++ring)
    {
      std::set<Corner> corners;
      for (const Cell& cell : reached)
      {
        corners.insert(cell.begin(), cell.end());
      }
      reached.clear();
      std::copy_if(whole.begin(), whole.end(), std::inserter(reached, reached.end()),
        [&](const Cell& cell)
        {
          return std::any_of(
            cell.begin(), cell.end(), [&](const Corner& corner) { return corners.count(corner); });
        });
    }
    EXPECT_TRUE(std::includes(all.begin(), all.end(), reached.begin(), reached.end()));
  }

  static void expectGhostPointsInGhostCellsOnly(vtkPolyData& surface)
  {
    std::vector<int> expected(surface.GetNumberOfPoints(), vtkDataSetAttributes::DUPLICATEPOINT);
    for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
    {
      for (const vtkIdType point : cornersOf(surface, cell))
      {
        expected[point] *= surface.GetCellGhostArray()->GetValue(cell);
      }
    }
    vtkUnsignedCharArray& flags = *surface.GetPointGhostArray();
    EXPECT_EQ(std::vector<int>(flags.Begin(), flags.End()), expected);
  }

  void expectPiecesWithGhosts(int levels)
  {
    filter->UpdatePiece(0, 1, 0);
    const std::multiset<Cell> whole = cellsOfSurface(*filter->GetOutput()).owned;
    std::multiset<Cell> owned;
    for (int piece = 0; piece < pieces; ++piece)
    {
      filter->UpdatePiece(piece, pieces, 0);
      EXPECT_EQ(filter->GetOutput()->GetCellGhostArray(), nullptr);
      filter->UpdatePiece(piece, pieces, levels);
      const Cells cells = cellsOfSurface(*filter->GetOutput());
      expectGhostsAround(cells, whole, levels);
      owned.insert(cells.owned.begin(), cells.owned.end());
    }
    EXPECT_TRUE(owned == whole);
  }

  ContourGhosts()
  {
    wavelet->SetWholeExtent(-10, 10, -4, 4, -9, 9);
    filter->SetInputConnection(wavelet->GetOutputPort());
    filter->SetValue(0, 200.3);
  }

  vtkNew<vtkRTAnalyticSource> wavelet;
};

TEST_P(ContourGhosts, AreTheSerialCellsAroundThePiece)
{
  filter->SetValue(1, 140);
  filter->CloseBordersOn();
  filter->SetPartitions(2);
  expectPiecesWithGhosts(1);
  expectGhostPointsInGhostCellsOnly(*filter->GetOutput());
  filter->InterpolateAttributesOff();
  filter->KeepOnDeviceOff();
  filter->WideConnectivityOn();
  expectPiecesWithGhosts(3);
  expectGhostPointsInGhostCellsOnly(*filter->GetOutput());
}

TEST_P(ContourGhosts, OfACellArrayHaveTheSerialNormals)
{
  vtkNew<vtkPointDataToCellData> toCells;
  toCells->SetInputConnection(wavelet->GetOutputPort());
  filter->SetInputConnection(toCells->GetOutputPort());
  choose("RTData", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  expectPiecesWithGhosts(1);
}

TEST_P(ContourGhosts, AreLinesOnAFlatGrid)
{
  wavelet->SetWholeExtent(-20, 20, 0, 0, -15, 15);
  filter->SetValue(0, 170);
  expectPiecesWithGhosts(2);
}

TEST_P(ContourGhosts, ComeFromVtksFilterToo)
{
  vtkNew<vtkAppendFilter> mesh;
  mesh->SetInputConnection(wavelet->GetOutputPort());
  filter->SetInputConnection(mesh->GetOutputPort());
  filter->ComputeNormalsOff();
  expectPiecesWithGhosts(1);
}

TEST_P(ContourGhosts, OfBlocksGetNoCapsWhereTheyEnd)
{
  filter->CloseBordersOn();
  filter->ComputeNormalsOff();
  filter->Update();
  const std::multiset<Cell> whole = cellsOfSurface(*filter->GetOutput()).owned;
  vtkNew<vtkMultiBlockDataSet> blocks;
  for (int piece = 0; piece < pieces; ++piece)
  {
    wavelet->UpdatePiece(piece, pieces, 1);
    vtkNew<vtkImageData> block;
    block->DeepCopy(wavelet->GetOutput());
    blocks->SetBlock(piece, block);
  }
  filter->SetInputDataObject(blocks);
  for (const bool joins : { false, true })
  {
    filter->SetJoinBlocks(joins);
    filter->UpdatePiece(0, 2, 1);
    std::multiset<Cell> owned;
    for (vtkPolyData* const surface :
      vtkCompositeDataSet::GetDataSets<vtkPolyData>(filter->GetOutputDataObject(0)))
    {
      const Cells cells = cellsOfSurface(*surface);
      expectGhostsAround(cells, whole, 1);
      owned.insert(cells.owned.begin(), cells.owned.end());
    }
    EXPECT_TRUE(owned == whole);
  }
}

HALVIX_ON_EACH_BACKEND(ContourGhosts);

} // namespace
} // namespace halvix::test
