// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"
#include "World.h"

#include <vtkMultiBlockDataSet.h>
#include <vtkPointDataToCellData.h>
#include <vtkRTAnalyticSource.h>

/// Run under mpiexec, with any number of ranks.
namespace halvix::test
{
namespace
{

class RelaxationOnRanks
  : public RelaxationFixture
  , protected World
{
protected:
  RelaxationOnRanks() { wavelet->SetWholeExtent(-20, 21, -9, 30, 0, 24); }

  /// Every sample of this rank's output, ghosts too, against the same filter on the whole.
  void expectSerialResult(bool onCells, double tolerance)
  {
    vtkNew<vtkImageData> piece;
    piece->ShallowCopy(filter->GetOutput());
    filter->SetController(nullptr);
    filter->UpdatePiece(0, 1, 0);
    vtkImageData& whole = *filter->GetOutput();
    const int where = onCells ? vtkDataObject::CELL : vtkDataObject::POINT;
    vtkDataArray& own = *piece->GetAttributes(where)->GetArray("RTData");
    vtkDataArray& serial = *whole.GetAttributes(where)->GetArray("RTData");
    EXPECT_EQ(own.GetNumberOfTuples() < serial.GetNumberOfTuples(), ranks > 1);

    const int* const extent = piece->GetExtent();
    const int cells = onCells ? 1 : 0;
    const Index columns = extent[1] - extent[0] + 1 - cells;
    const Index rows = extent[3] - extent[2] + 1 - cells;
    double worst = 0;
    for (Index sample = 0; sample < own.GetNumberOfTuples(); ++sample)
    {
      int at[3] = { static_cast<int>(extent[0] + sample % columns),
        static_cast<int>(extent[2] + sample / columns % rows),
        static_cast<int>(extent[4] + sample / columns / rows) };
      const vtkIdType inWhole = onCells ? whole.ComputeCellId(at) : whole.ComputePointId(at);
      worst = std::max(worst, std::abs(own.GetTuple1(sample) - serial.GetTuple1(inWhole)));
    }
    EXPECT_LE(worst, tolerance);
    EXPECT_NEAR(figureOf(piece, "Residual"), figureOf(&whole, "Residual"), tolerance);
    filter->SetController(controller);
  }

  vtkNew<vtkRTAnalyticSource> wavelet;
};

TEST_P(RelaxationOnRanks, PiecesWithAndWithoutGhostsGiveTheSerialResult)
{
  vtkNew<vtkPointDataToCellData> toCells;
  toCells->SetInputConnection(wavelet->GetOutputPort());
  filter->SetPeriodic(0, 1, 0);
  filter->SetPartitions(1 + rank % 2);
  for (int variant = 0; variant < 8; ++variant)
  {
    const bool onCells = variant & 1;
    const bool sweeps = variant & 2;
    filter->SetInputConnection(onCells ? toCells->GetOutputPort() : wavelet->GetOutputPort());
    choose(Relaxing::FIELD_ARRAY, "RTData",
      onCells ? vtkDataObject::FIELD_ASSOCIATION_CELLS : vtkDataObject::FIELD_ASSOCIATION_POINTS);
    filter->SetMethod(sweeps ? Relaxing::JACOBI : Relaxing::MULTIGRID);
    filter->SetTolerance(sweeps ? 0 : 1e-6);
    filter->SetMaximumIterations(70);
    filter->UpdatePiece(rank, ranks, variant & 4 ? 2 : 0);
    expectSerialResult(onCells, sweeps ? 0 : 2e-3);
  }
}

TEST_P(RelaxationOnRanks, TheRanksShareTheWholeWhateverIsAskedOfThem)
{
  filter->SetInputConnection(wavelet->GetOutputPort());
  filter->UpdatePiece(0, 1, 0);
  expectSerialResult(false, 2e-3);

  // Each lies within the first rank's piece alone, and still all ranks or none must run.
  for (const int last : { -15, -10, -12 })
  {
    const int corner[] = { -20, last, -9, -5, 0, 3 };
    filter->UpdatePiece(rank, ranks, 0, corner);
    filter->UpdatePiece(0, 1, 0, corner);
  }
  expectSerialResult(false, 2e-3);
}

TEST_P(RelaxationOnRanks, RanksWithNothingOrWithTheSameImageTakePart)
{
  const auto image =
    imageOf({ 9, 5, 1 }, [](Index i, Index j, Index) { return j == 2 && i == 4 ? NAN : i; });
  EXPECT_NEAR(relax(image)->GetScalarComponentAsDouble(4, 2, 0, 0), 4, 1e-5);
  filter->Modified();
  vtkImageData* output = relax(isLast ? image : vtkSmartPointer<vtkImageData>::New());
  EXPECT_EQ(output->GetNumberOfPoints(), isLast ? 45 : 0);
  EXPECT_EQ(figureOf(output, "Converged"), 1);
}

TEST_P(RelaxationOnRanks, APieceThatIsOnlyAFaceHasNoSayInTheCells)
{
  const auto image = imageOf({ 3, 3, isLast ? 3 : 1 }, [](Index, Index, Index) { return 0; });
  image->GetCellData()->AddArray(arrayOf(
    "u", VTK_FLOAT, image->GetNumberOfCells(), 1, [&](Index, int) { return isLast ? 1 : 50; }));
  choose(Relaxing::FIELD_ARRAY, "u", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  EXPECT_EQ(relax(image)->GetCellData()->GetArray("u")->GetTuple1(0), isLast ? 1 : 50);
}

TEST_P(RelaxationOnRanks, ImagesInDifferentPlacesAreNotTakenForCopies)
{
  const auto image = noiseImage({ 4, 4, 4 }, rank);
  image->SetOrigin(rank, 0, 0);
  relax(image);
  EXPECT_THAT(errors.take(),
    testing::Contains(testing::HasSubstr("differ in their origin")).Times(ranks > 1 ? 1 : 0));
}

TEST_P(RelaxationOnRanks, AnErrorInOneRanksBlocksEndsTheOthersLongWork)
{
  vtkNew<vtkMultiBlockDataSet> blocks;
  blocks->SetBlock(0,
    imageOf({ 50, 50, 1 },
      [&](Index i, Index, Index) { return isLast ? HUGE_VAL : static_cast<double>(i); }));
  filter->SetMethodToJacobi();
  filter->SetTolerance(0);
  filter->SetMaximumIterations(VTK_INT_MAX);
  relax(blocks);
  expectError("Field is infinite");
}

TEST_P(RelaxationOnRanks, BlocksAreSolvedWhereTheyAre)
{
  vtkNew<vtkMultiBlockDataSet> blocks;
  for (int block = 0; block < rank; ++block)
  {
    blocks->SetBlock(
      block, imageOf({ 3, 3, 1 }, [&](Index i, Index, Index) { return i == 1 ? NAN : rank; }));
  }
  relax(blocks);
  auto* output = vtkMultiBlockDataSet::SafeDownCast(filter->GetOutputDataObject(0));
  ASSERT_EQ(output->GetNumberOfBlocks(), rank);
  for (int block = 0; block < rank; ++block)
  {
    EXPECT_EQ(
      vtkImageData::SafeDownCast(output->GetBlock(block))->GetScalarComponentAsDouble(1, 1, 0, 0),
      rank);
  }
}

TEST_P(RelaxationOnRanks, AnErrorOrAnAbortOnOneRankEndsTheUpdateOnAll)
{
  filter->SetInputConnection(wavelet->GetOutputPort());
  choose(Relaxing::SOURCE_ARRAY, isLast ? "absent" : "RTData");
  filter->UpdatePiece(rank, ranks, 0);
  expectError("no point array \"absent\"");
  choose(Relaxing::SOURCE_ARRAY, "");

  // It comes in the midst of the exchanges.
  vtkNew<vtkCallbackCommand> abort;
  abort->SetCallback(
    [](vtkObject* caller, unsigned long, void*, void* fraction)
    {
      if (*static_cast<double*>(fraction) > 0.1)
      {
        vtkAlgorithm::SafeDownCast(caller)->SetAbortExecuteAndUpdateTime();
      }
    });
  if (isLast)
  {
    filter->AddObserver(vtkCommand::ProgressEvent, abort);
  }
  filter->SetTolerance(0);
  filter->SetMaximumIterations(100'000);
  filter->UpdatePiece(rank, ranks, 0);
  EXPECT_EQ(filter->GetOutput()->GetNumberOfPoints(), 0);
  filter->RemoveObserver(abort);
  filter->SetTolerance(1e-6);
  filter->UpdatePiece(rank, ranks, 0);
  expectSerialResult(false, 2e-3);
}

TEST_P(RelaxationOnRanks, ARankWhoseGpuFailsGoesOnWithItsCpu)
{
  if (!onGpu())
  {
    GTEST_SKIP() << "Only a GPU has something to fall back to.";
  }
  wavelet->SetWholeExtent(0, 200, 0, 200, 0, 200);
  filter->SetInputConnection(wavelet->GetOutputPort());
  filter->UpdatePiece(rank, ranks, 0);
  filter->SetBackendToAuto();
  {
    const ScopedVariable fault("HALVIX_TEST_FAIL_AT", isLast ? "600" : "0");
    filter->UpdatePiece(rank, ranks, 0);
  }
  EXPECT_THAT(warnings.take(),
    testing::Contains(testing::HasSubstr("on the CPU instead")).Times(isLast ? 1 : 0));
  filter->SetBackendToCUDA();
  vtkNew<vtkImageData> afterFault;
  afterFault->ShallowCopy(filter->GetOutput());
  filter->UpdatePiece(rank, ranks, 0);
  const vtkIdType middle = afterFault->GetNumberOfPoints() / 2;
  EXPECT_NEAR(afterFault->GetPointData()->GetScalars()->GetTuple1(middle),
    filter->GetOutput()->GetPointData()->GetScalars()->GetTuple1(middle), 2e-3);
}

TEST_P(RelaxationOnRanks, RepeatedPlanesGetTheFirstOnesResultFromAnyRank)
{
  filter->SetInputConnection(wavelet->GetOutputPort());
  filter->SetPeriodic(1, 1, 0);
  filter->SetRepeatedLastPlane(1, 1, 0);
  filter->SetMethodToJacobi();
  filter->SetTolerance(0);
  filter->SetMaximumIterations(20);
  for (const int ghostLevels : { 0, 2 })
  {
    filter->UpdatePiece(rank, ranks, ghostLevels);
    EXPECT_THAT(warnings.take(), testing::SizeIs(rank == 0 ? 2 : 0));
    expectSerialResult(false, 0);
    EXPECT_THAT(warnings.take(), testing::Each(testing::HasSubstr("differs from the first")));
  }
}

HALVIX_ON_EACH_BACKEND(RelaxationOnRanks);

} // namespace
} // namespace halvix::test
