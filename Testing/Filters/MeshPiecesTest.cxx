// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Meshes.h"
#include "World.h"

#include "vtkHalvixGradient.h"

#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>

#include <set>

/// A mesh in pieces, of which each of any number of ranks has two, against the same mesh whole.
namespace halvix::test
{
namespace
{

class MeshInPieces
  : public ContourFixture
  , protected World
{
protected:
  MeshInPieces()
  {
    addNoise(*whole, 5);
    whole->GetPointData()->AddArray(arrayOf(
      "point", VTK_ID_TYPE, whole->GetNumberOfPoints(), 1, [](Index point, int) { return point; }));
    whole->GetCellData()->AddArray(arrayOf("heat", VTK_FLOAT, whole->GetNumberOfCells(), 1,
      [](Index cell, int) { return cell * cell % 101; }));
    serial->SetController(nullptr);
    serial->SetBackendToCPU();
  }

  /// With four ranks, the last has nothing.
  [[nodiscard]] int ownerOf(Index cell) const
  {
    return static_cast<int>((cell / 37 + cell % 29 / 28) % (2 * std::min(ranks, 3)));
  }

  [[nodiscard]] vtkSmartPointer<vtkDataObject> pieces(bool hasGhosts, bool areBlocks = false) const
  {
    const vtkNew<vtkPartitionedDataSet> parts;
    const vtkNew<vtkMultiBlockDataSet> blocks;
    blocks->SetNumberOfBlocks(2 * ranks);
    for (const int part : { 0, 1 })
    {
      const Mesh piece = pieceOf(
        *whole, [&](Index cell) { return ownerOf(cell); }, 2 * rank + part, hasGhosts);
      parts->SetPartition(part, piece);
      blocks->SetBlock(2 * rank + part, piece);
    }
    return areBlocks ? vtkSmartPointer<vtkDataObject>(blocks)
                     : vtkSmartPointer<vtkDataObject>(parts);
  }

  /// The primitives of `surface` that come from the cells of one piece.
  static Output partOf(vtkPolyData& surface, const std::function<bool(Index)>& holds)
  {
    auto part = Output::New();
    part->DeepCopy(&surface);
    part->BuildCells();
    for (Index cell = 0; cell < part->GetNumberOfCells(); ++cell)
    {
      holds(static_cast<Index>(part->GetCellData()->GetArray("cell")->GetTuple1(cell)))
        ? void()
        : part->DeleteCell(cell);
    }
    part->RemoveDeletedCells();
    return part;
  }

  void expectSerialResult(vtkDataObject* input, int ghostLevels = 0)
  {
    for (vtkHalvixContour* const one : { filter.Get(), serial.Get() })
    {
      one->CloseBordersOn();
      one->ComputeGradientsOn();
      one->GenerateGlobalIdsOn();
      one->GenerateValues(2, 40.3, 55.7);
    }
    const Output expected = surfaceFrom(*serial, whole, { 40.3, 55.7 });
    filter->SetInputDataObject(input);
    filter->UpdatePiece(rank, ranks, ghostLevels);
    const auto given = vtkCompositeDataSet::GetDataSets(input);
    const auto found =
      vtkCompositeDataSet::GetDataSets<vtkPolyData>(filter->GetOutputDataObject(0));
    std::vector<double> ids;
    for (std::size_t part = 0; part < found.size() && given[part]->GetNumberOfCells() > 0; ++part)
    {
      std::set<Index> cells;
      for (Index cell = 0; cell < given[part]->GetNumberOfCells(); ++cell)
      {
        const auto number =
          static_cast<Index>(given[part]->GetCellData()->GetArray("cell")->GetTuple1(cell));
        ghostLevels > 0 || ownerOf(number) == 2 * rank + static_cast<int>(part)
          ? void(cells.insert(number))
          : void();
      }
      EXPECT_TRUE(sameCells(*found[part],
        *partOf(*expected, [&](Index cell) { return cells.count(cell) > 0; }),
        { 2e-5, { "Normals", "Gradients" }, { "cell" } }));
      EXPECT_TRUE(usesEveryPoint(*found[part]));
      EXPECT_EQ(found[part]->GetCellGhostArray() != nullptr, ghostLevels > 0);
      for (Index point = 0; point < found[part]->GetNumberOfPoints(); ++point)
      {
        ids.push_back(found[part]->GetPointData()->GetGlobalIds()->GetTuple1(point));
      }
    }
    EXPECT_EQ(distinctOnAllRanks(ids), expected->GetNumberOfPoints());
  }

  [[nodiscard]] Index distinctOnAllRanks(const std::vector<double>& own) const
  {
    const auto sent = arrayOf(nullptr, VTK_DOUBLE, static_cast<Index>(own.size()), 1,
      [&](Index at, int) { return own[at]; });
    const auto all = ranks > 1 ? vtk::TakeSmartPointer(sent->NewInstance()) : sent;
    ranks > 1 ? void(controller->AllGatherV(sent, all)) : void();
    const auto* const first = static_cast<double*>(all->GetVoidPointer(0));
    return static_cast<Index>(std::set(first, first + all->GetNumberOfTuples()).size());
  }

  const Mesh whole = filledBox({ { 7, 6, 5 }, 5, true, true });
  vtkNew<vtkHalvixContour> serial;
};

TEST_P(MeshInPieces, GivesTheSerialSurfaceWithOrWithoutGhostCells)
{
  for (const bool onCells : { false, true })
  {
    for (vtkHalvixContour* const one : { filter.Get(), serial.Get() })
    {
      one->SetInputArrayToProcess(0, 0, 0, onCells, onCells ? "heat" : "value");
    }
    filter->SetPartitions(onCells ? 5 : 1);
    expectSerialResult(pieces(false));
    expectSerialResult(pieces(true));
    ranks > 1 ? expectSerialResult(pieces(true), 1) : void();
  }
}

TEST_P(MeshInPieces, BlocksAreApartUntilTheAdviceIsFollowed)
{
  const auto blocks = pieces(false, true);
  for (vtkHalvixContour* const one : { filter.Get(), serial.Get() })
  {
    one->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "heat");
  }
  filter->SetInputDataObject(blocks);
  filter->SetValue(0, 50);
  filter->UpdatePiece(rank, ranks, 0);
  EXPECT_THAT(warnings.take(),
    testing::Contains(testing::HasSubstr("turn JoinBlocks on")).Times(rank == 0 ? 1 : 0));
  filter->JoinBlocksOn();
  expectSerialResult(blocks);
}

TEST_P(MeshInPieces, GlobalIdsKeepCoincidentPointsApart)
{
  const auto input = pieces(false);
  int part = 2 * rank;
  for (vtkDataSet* const piece : vtkCompositeDataSet::GetDataSets(input))
  {
    piece->GetPointData()->SetGlobalIds(arrayOf("ids", VTK_ID_TYPE, piece->GetNumberOfPoints(), 1,
      [&](Index point, int) { return 100'000 * part + point; }));
    ++part;
  }
  filter->CloseBordersOn();
  filter->SetInputDataObject(input);
  filter->SetValue(0, -1);
  filter->UpdatePiece(rank, ranks, 0);
  for (vtkPolyData* const solid :
    vtkCompositeDataSet::GetDataSets<vtkPolyData>(filter->GetOutputDataObject(0)))
  {
    EXPECT_TRUE(rank >= 3 || isClosed(*solid));
  }
}

TEST_P(MeshInPieces, GivesTheSerialGradient)
{
  for (const int way : { 0, 1, 2, 3 })
  {
    const int where = way % 2;
    const std::array<vtkNew<vtkHalvixGradient>, 2> both{};
    both[0]->SetController(nullptr);
    both[0]->SetInputDataObject(whole);
    both[1]->SetInputDataObject(pieces(way >= 2));
    for (const auto& gradient : both)
    {
      gradient->SetBackend(static_cast<int>(GetParam()));
      gradient->SetInputArrayToProcess(0, 0, 0, where, where == 0 ? "value" : "heat");
    }
    both[0]->Update();
    both[1]->UpdatePiece(rank, ranks, 0);
    vtkDataArray& expected = *both[0]->GetOutput()->GetAttributes(where)->GetArray("Gradient");
    for (vtkDataSet* const piece :
      vtkCompositeDataSet::GetDataSets(both[1]->GetOutputDataObject(0)))
    {
      vtkDataSetAttributes& arrays = *piece->GetAttributes(where);
      for (Index at = 0; at < piece->GetNumberOfElements(where); ++at)
      {
        const auto number =
          static_cast<Index>(arrays.GetArray(where == 0 ? "point" : "cell")->GetTuple1(at));
        EXPECT_LT(
          (Vector(arrays.GetArray("Gradient")->GetTuple3(at)) - Vector(expected.GetTuple3(number)))
            .Norm(),
          1e-4);
      }
    }
  }
}

HALVIX_ON_EACH_BACKEND(MeshInPieces);

} // namespace
} // namespace halvix::test
