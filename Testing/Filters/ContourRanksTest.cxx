// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "World.h"

#include <vtkAppendPolyData.h>
#include <vtkIdTypeArray.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointDataToCellData.h>
#include <vtkRTAnalyticSource.h>

#include <set>

/// Run under mpiexec, with any number of ranks.
namespace halvix::test
{
namespace
{

class OnRanks
  : public ContourFixture
  , protected World
{
protected:
  void updatePiece() { filter->UpdatePiece(rank, ranks, 0); }

  /// All ranks' results, on every rank. They travel in VTK's legacy format.
  Output joined(vtkPolyData* own)
  {
    std::vector<vtkSmartPointer<vtkDataObject>> pieces;
    controller->AllGather(own, pieces);
    vtkNew<vtkAppendPolyData> append;
    for (vtkDataObject* piece : pieces)
    {
      append->AddInputData(vtkPolyData::SafeDownCast(piece));
    }
    append->GetExecutive()->Update();
    return append->GetOutput();
  }

  /// Checks the pieces against the same filter on the whole, and returns them joined.
  Output expectSerialResult(const Comparison& comparison)
  {
    updatePiece();
    Output pieces = joined(filter->GetOutput());
    filter->SetController(nullptr);
    filter->UpdatePiece(0, 1, 0);
    EXPECT_TRUE(sameCells(*pieces, *filter->GetOutput(), comparison));
    filter->SetController(controller);
    return pieces;
  }

  vtkNew<vtkRTAnalyticSource> wavelet;
};

TEST_P(OnRanks, PiecesGiveTheSerialTrianglesNormalsAndIds)
{
  filter->SetInputConnection(wavelet->GetOutputPort());
  filter->SetValue(0, 157);
  filter->ComputeGradientsOn();
  filter->GenerateGlobalIdsOn();
  const Comparison exactly{ 1e-12, { "Normals", "Gradients", "RTData", "GlobalIds" } };
  EXPECT_EQ(expectSerialResult(exactly)->GetNumberOfCells(), 5504);

  filter->SetValue(1, 120);
  filter->CloseBordersOn();
  EXPECT_GT(expectSerialResult(exactly)->GetNumberOfCells(), 10'000);
  EXPECT_TRUE(isClosed(*filter->GetOutput()));
}

TEST_P(OnRanks, ACellArrayGivesTheSerialNormals)
{
  vtkNew<vtkPointDataToCellData> toCells;
  toCells->SetInputConnection(wavelet->GetOutputPort());
  filter->SetInputConnection(toCells->GetOutputPort());
  choose("RTData", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  filter->SetValue(0, 157);
  expectSerialResult({ 1e-12, { "Normals" }, { "RTData" } });
}

TEST_P(OnRanks, LinesJoinToo)
{
  wavelet->SetWholeExtent(-20, 20, 0, 0, -15, 15);
  filter->SetInputConnection(wavelet->GetOutputPort());
  filter->SetValue(0, 157);
  filter->CloseBordersOn();
  filter->GenerateGlobalIdsOn();
  expectSerialResult({ 1e-12, { "GlobalIds" } });
}

TEST_P(OnRanks, PiecesSetByHandAreCappedOnlyOnTheOutside)
{
  const auto piece = imageOf({ 3, 3, 3 }, [](Index, Index, Index) { return 1; });
  piece->SetExtent(2 * rank, 2 * rank + 2, 0, 2, 0, 2);
  filter->CloseBordersOn();
  EXPECT_NEAR(areaOf(*joined(contour(piece, { 0.5 }))), 16 * ranks + 8, 1e-9);
}

TEST_P(OnRanks, RanksWithoutDataOrBlocksTakePart)
{
  const auto image = isLast ? noiseImage({ 5, 5, 5 }, 1) : vtkSmartPointer<vtkImageData>::New();
  filter->GenerateGlobalIdsOn();
  EXPECT_EQ(contour(image, { 50.5 })->GetNumberOfCells() > 0, isLast);

  vtkNew<vtkMultiBlockDataSet> blocks;
  for (int block = 0; block < rank; ++block)
  {
    blocks->SetBlock(block, noiseImage({ 5, 5, 5 }, 1));
  }
  contour(blocks, { 50.5 });
  vtkNew<vtkIdTypeArray> own;
  for (vtkPolyData* surface :
    vtkCompositeDataSet::GetDataSets<vtkPolyData>(filter->GetOutputDataObject(0)))
  {
    own->InsertTuples(own->GetNumberOfTuples(), surface->GetNumberOfPoints(), 0,
      surface->GetPointData()->GetGlobalIds());
  }
  vtkNew<vtkIdTypeArray> all;
  controller->AllGatherV(own, all);
  EXPECT_EQ(own->GetNumberOfTuples() > 0, rank > 0);
  EXPECT_EQ(std::set(all->Begin(), all->End()).size(), all->GetNumberOfTuples());
}

TEST_P(OnRanks, RanksWithDifferentKindsOfInputStayInStep)
{
  vtkNew<vtkMultiBlockDataSet> blocks;
  blocks->SetBlock(0, noiseImage({ 5, 5, 5 }, 1));
  filter->GenerateGlobalIdsOn();
  contour(isLast ? static_cast<vtkDataObject*>(blocks) : vtkNew<vtkImageData>().Get(), { 50.5 });
  EXPECT_EQ(filter->GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::CELL) > 0, isLast);
}

TEST_P(OnRanks, ACellArrayWithoutGhostsGivesOneWarning)
{
  const auto piece = noiseImage({ 3, 3, 3 }, 1);
  piece->SetExtent(2 * rank, 2 * rank + 2, 0, 2, 0, 2);
  piece->GetCellData()->AddArray(
    arrayOf("ids", VTK_INT, 8, 1, [](Index cell, int) { return cell; }));
  choose("ids", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  contour(piece, { 3.2 });
  contour(piece, { 4.2 });
  const std::vector<std::string> given = warnings.take();
  EXPECT_EQ(given.size(), ranks > 1 ? 1 : 0);
  EXPECT_THAT(given, testing::Each(testing::HasSubstr("no ghost cells")));
}

TEST_P(OnRanks, AnErrorOnOneRankEndsTheUpdateOnAll)
{
  const auto image = noiseImage({ 5, 5, 5 }, 1);
  const std::string where = ranks > 1 ? text("On rank ", ranks - 1, ": ") : "";
  // These are found before the first exchange, between two, and after the last.
  filter->SetComponent(isLast ? 3 : 0);
  contour(image, { 50.5 });
  expectError(where + "Component is 3");
  filter->SetComponent(0);

  const auto broken = noiseImage({ 5, 5, 5 }, 1);
  broken->SetDimensions(5, 5, isLast ? 6 : 5);
  contour(broken, { 50.5 });
  expectError(where + "The array \"value\" has 125 tuples");

  contour(image, { isLast ? NAN : 40.5 });
  expectError(where + "Isosurfaces holds nan");
  EXPECT_GT(contour(image, { 50.5 })->GetNumberOfCells(), 0);
}

TEST_P(OnRanks, AnAbortOnOneRankEndsTheUpdateOnAll)
{
  vtkNew<vtkCallbackCommand> abort;
  abort->SetCallback([](vtkObject* caller, unsigned long, void*, void*)
    { vtkAlgorithm::SafeDownCast(caller)->SetAbortExecuteAndUpdateTime(); });
  if (isLast)
  {
    filter->AddObserver(vtkCommand::ProgressEvent, abort);
  }
  const auto image = noiseImage({ 5, 5, 5 }, 1);
  EXPECT_EQ(contour(image, { 50.5 })->GetNumberOfCells(), 0);
  filter->RemoveObserver(abort);
  EXPECT_GT(contour(image, { 50.5 })->GetNumberOfCells(), 0);
}

HALVIX_ON_EACH_BACKEND(OnRanks);

} // namespace
} // namespace halvix::test
