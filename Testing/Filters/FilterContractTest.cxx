// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Support/ScanDatasets.h"

#include "vtkHalvixFieldRelaxation.h"
#include "vtkHalvixGhostExchange.h"

#include <vtkMultiBlockDataSet.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkUnstructuredGrid.h>

/// What vtkHalvixFilter promises for every filter, tried on the contour.
namespace halvix::test
{
namespace
{

using testing::HasSubstr;

class FilterContract : public ContourFixture
{
protected:
  /// Where the one plane lies, and whether the input was kept from the last update.
  std::pair<double, bool> planeAt(double isovalue)
  {
    const Output plane = contour(image, { isovalue });
    return { plane->GetBounds()[0], reportOf(*plane).find("input kept") != std::string::npos };
  }

  void expectRecovery()
  {
    EXPECT_EQ(planeAt(1.5).first, 1.5);
    EXPECT_EQ(filter->GetErrorCode(), 0);
  }

  vtkSmartPointer<vtkImageData> image =
    imageOf({ 9, 5, 5 }, [](Index i, Index, Index) { return i; });
};

TEST_P(FilterContract, InputIsKeptWhileOnlyPropertiesChange)
{
  EXPECT_EQ(planeAt(1.5), std::pair(1.5, false));
  EXPECT_EQ(planeAt(2.5), std::pair(2.5, true));
  filter->ComputeGradientsOn();
  filter->UseMissingValueOn();
  EXPECT_EQ(planeAt(2.5), std::pair(2.5, true));
  EXPECT_THAT(
    warnings.take(), testing::ElementsAre(testing::HasSubstr("no sample has that value")));
  filter->KeepOnDeviceOff();
  EXPECT_EQ(planeAt(3.5), std::pair(3.5, false));
  EXPECT_EQ(planeAt(4.5), std::pair(4.5, false));
}

TEST_P(FilterContract, ModifiedOnTheArrayTheDatasetOrTheFilterReadsAgain)
{
  // Bits go through a copy, which must not go stale either.
  for (const int type : { VTK_FLOAT, VTK_BIT })
  {
    image = imageOf(
      { 9, 5, 5 }, [](Index i, Index, Index) { return i > 0; }, type);
    vtkDataArray* values = image->GetPointData()->GetScalars();
    int zeroed = 0;
    EXPECT_EQ(planeAt(0.5).first, 0.5);
    for (vtkObject* changed : std::vector<vtkObject*>{ values, image, filter })
    {
      for (vtkIdType point = ++zeroed; point < values->GetNumberOfTuples(); point += 9)
      {
        values->SetComponent(point, 0, 0);
      }
      changed->Modified();
      EXPECT_EQ(planeAt(0.5), std::pair(zeroed + 0.5, false)) << changed->GetClassName();
    }
  }
}

TEST_P(FilterContract, AnArrayThatMovedWithoutBeingModifiedIsReadAgain)
{
  EXPECT_EQ(planeAt(3).first, 3);
  const auto doubled = imageOf({ 9, 5, 5 }, [](Index i, Index, Index) { return 2 * i; });
  image->GetPointData()->GetScalars()->ShallowCopy(doubled->GetPointData()->GetScalars());
  EXPECT_EQ(planeAt(5), std::pair(2.5, false));
}

TEST_P(FilterContract, ChangedCoordinatesAreReadAgain)
{
  const auto rectilinear = rectilinearFrom(*image);
  const double before = contour(rectilinear, { 8 })->GetBounds()[0];
  rectilinear->GetXCoordinates()->SetTuple1(8, before + 5);
  rectilinear->GetXCoordinates()->Modified();
  EXPECT_NEAR(contour(rectilinear, { 8 - 1e-9 })->GetBounds()[0], before + 5, 1e-5);

  const auto curvilinear = curvilinearFrom(*image);
  EXPECT_LT(contour(curvilinear, { 8 })->GetBounds()[1], 50);
  curvilinear->GetPoints()->SetPoint(8, 50, 0, 0);
  curvilinear->GetPoints()->Modified();
  EXPECT_EQ(contour(curvilinear, { 8 })->GetBounds()[1], 50);
}

TEST_P(FilterContract, TheInputIsNeverChangedAndItsFieldDataPassesOn)
{
  image->GetFieldData()->AddArray(arrayOf("time", VTK_DOUBLE, 1, 1, [](Index, int) { return 4; }));
  const vtkMTimeType time = image->GetMTime();
  const Output plane = contour(image, { 1.5 });
  EXPECT_EQ(image->GetMTime(), time);
  EXPECT_EQ(reportOf(*image), "no report");
  EXPECT_EQ(plane->GetFieldData()->GetArray("time")->GetTuple1(0), 4);
  EXPECT_THAT(reportOf(*plane), testing::StartsWith(backendLabel()));
}

TEST_P(FilterContract, TheOutputCanBeTakenBeforeThereIsAnInput)
{
  vtkPolyData* early = filter->GetOutput();
  contour(image, { 1.5 });
  ASSERT_EQ(early, filter->GetOutput());
  EXPECT_EQ(early->GetNumberOfPoints(), 25);
}

TEST_P(FilterContract, EmptyInputGivesEmptyOutputAndNoError)
{
  choose("absent");
  for (const vtkSmartPointer<vtkDataObject>& empty :
    std::vector<vtkSmartPointer<vtkDataObject>>{ vtkSmartPointer<vtkImageData>::New(),
      vtkSmartPointer<vtkStructuredGrid>::New(), vtkSmartPointer<vtkRectilinearGrid>::New(),
      vtkSmartPointer<vtkUnstructuredGrid>::New(), vtkSmartPointer<vtkMultiBlockDataSet>::New() })
  {
    contour(empty, { 1 });
    EXPECT_EQ(filter->GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::POINT), 0);
    EXPECT_THAT(reportOf(*filter->GetOutputDataObject(0)), testing::StartsWith(backendLabel()));
  }
  choose("value");
  EXPECT_EQ(contour(image, {})->GetNumberOfPoints(), 0);
  EXPECT_EQ(contour(noiseImage({ 1, 1, 1 }, 0), { 1 })->GetNumberOfPoints(), 0);
}

TEST_P(FilterContract, WrongSettingsAreNamedAndTheNextUpdateWorks)
{
  const auto tryValue =
    [&](void (vtkHalvixContour::*set)(int), int wrong, int right, const char* part)
  {
    (*filter.*set)(wrong);
    contour(image, { 1.5 });
    expectError(part);
    (*filter.*set)(right);
    expectRecovery();
  };
  tryValue(&vtkHalvixContour::SetComponent, 1, 0, "Component is 1, but the array \"value\"");
  tryValue(&vtkHalvixContour::SetComponent, -1, 0, "Component is -1");
  tryValue(&vtkHalvixContour::SetPartitions, -1, 0, "Partitions is -1");
  tryValue(&vtkHalvixContour::SetMemoryLimit, -5, 0, "MemoryLimit is -5");
  tryValue(&vtkHalvixContour::SetOutputPointsPrecision, 7, 2, "OutputPointsPrecision is 7");
  tryValue(&vtkHalvixContour::SetHTGStrategy3D, 2, 0, "Contourstrategy3D is 2");
  tryValue(&vtkHalvixContour::SetBackend, 3, filter->GetBackend(), "Backend is 3");

  contour(image, { 1, INFINITY });
  expectError("Isosurfaces holds inf");
  filter->AddDevice(-4);
  contour(image, { 1.5 });
  expectError("Devices holds -4");
  filter->ClearDevices();
  expectRecovery();
}

TEST_P(FilterContract, WrongArraysAreNamedAndTheNextUpdateWorks)
{
  const auto zero = [](Index, int) { return 0; };
  vtkNew<vtkStringArray> words;
  words->SetName("words");
  words->SetNumberOfValues(image->GetNumberOfPoints());
  vtkPointData& arrays = *image->GetPointData();
  arrays.AddArray(words);
  arrays.AddArray(arrayOf("short", VTK_FLOAT, 10, 1, zero));
  for (const auto& [name, part] :
    { std::pair("absent", "no point array \"absent\""), std::pair("words", "holds string values"),
      std::pair("short", "\"short\" has 10 tuples for 225 points"),
      std::pair("value", "\"short\" has 10 tuples") })
  {
    choose(name);
    contour(image, { 1.5 });
    expectError(part);
  }
  arrays.RemoveArray("short");
  arrays.AddArray(arrayOf(vtkDataSetAttributes::GhostArrayName(), VTK_UNSIGNED_CHAR, 3, 1, zero));
  contour(image, { 1.5 });
  expectError("\"vtkGhostType\" has 3 tuples");
  arrays.RemoveArray(vtkDataSetAttributes::GhostArrayName());
  image->SetSpacing(1, 0, 1);
  contour(image, { 1.5 });
  expectError("spacing (1, 0, 1)");
  image->SetSpacing(1, 1, 1);
  expectRecovery();
}

TEST_P(FilterContract, NoInputOrOneWithoutCellsIsNamed)
{
  filter->Update();
  expectError("There is no input");
  contour(vtkNew<vtkTable>(), { 1.5 });
  expectError("The input is a vtkTable");
  expectRecovery();
}

TEST(FiltersThatKeepTheType, AnswerAPlainPointSetWithAnErrorAndAnOutput)
{
  const vtkNew<vtkHalvixFieldRelaxation> relaxation;
  const vtkNew<vtkHalvixGhostExchange> exchange;
  for (vtkHalvixFilter* filter : std::array<vtkHalvixFilter*, 2>{ relaxation, exchange })
  {
    Messages errors(*filter, vtkCommand::ErrorEvent);
    filter->SetInputDataObject(datasetOf<vtkPointSet>(sphereScan<float>(5)));
    filter->Update();
    EXPECT_THAT(errors.take(), testing::SizeIs(1));
    EXPECT_STREQ(filter->GetOutputDataObject(0)->GetClassName(), "vtkPointSet");
  }
}

TEST_P(FilterContract, AnAbortLeavesNothingAndTheNextUpdateWorks)
{
  vtkNew<vtkCallbackCommand> abort;
  abort->SetCallback(
    [](vtkObject* caller, unsigned long, void*, void* fraction)
    {
      if (*static_cast<double*>(fraction) > 0)
      {
        vtkAlgorithm::SafeDownCast(caller)->SetAbortExecuteAndUpdateTime();
      }
    });
  const unsigned long observer = filter->AddObserver(vtkCommand::ProgressEvent, abort);
  EXPECT_EQ(contour(image, { 1.5 })->GetNumberOfPoints(), 0);
  filter->RemoveObserver(observer);
  expectRecovery();
}

TEST_P(FilterContract, CarryingArraysOverCanBeAborted)
{
  const auto noise = noiseImage({ 70, 70, 70 }, 1);
  noise->GetCellData()->AddArray(
    arrayOf("ids", VTK_INT, noise->GetNumberOfCells(), 1, [](Index cell, int) { return cell; }));
  // The kernels end with one report of about 1, and then the arrays' turn begins.
  int reportsOfTheEnd = 0;
  vtkNew<vtkCallbackCommand> abort;
  abort->SetClientData(&reportsOfTheEnd);
  abort->SetCallback(
    [](vtkObject* caller, unsigned long, void* reports, void* fraction)
    {
      if (*static_cast<double*>(fraction) == 1 && ++*static_cast<int*>(reports) == 2)
      {
        vtkAlgorithm::SafeDownCast(caller)->SetAbortExecuteAndUpdateTime();
      }
    });
  filter->AddObserver(vtkCommand::ProgressEvent, abort);
  EXPECT_EQ(contour(noise, { 50.5 })->GetNumberOfPoints(), 0);
}

HALVIX_ON_EACH_BACKEND(FilterContract);

using FilterOnGpu = OnGpu;

TEST_F(FilterOnGpu, AutoMovesALargeVolumeThereForRepeatsAndLeavesASmallOne)
{
  for (const Index size : { 8, 320 })
  {
    const auto image = imageOf({ size, size, size }, [](Index i, Index, Index) { return i; });
    vtkNew<vtkHalvixContour> filter;
    // Whether it stays depends on the times that it measures, so only the first move is checked.
    bool moved = false;
    for (int update = 0; update < 60 && !moved; ++update)
    {
      const Output plane = surfaceFrom(*filter, image, { 0.1 * update + 0.05 });
      ASSERT_EQ(plane->GetNumberOfPoints(), size * size);
      moved = reportOf(*plane).rfind("CUDA", 0) == 0;
    }
    EXPECT_EQ(moved, size > 8);
  }
}

TEST(FilterWithoutGpu, CudaFailsAndSaysWhyWhileAutoRuns)
{
  const std::optional<std::string> reason = whyNoGpu();
  if (!reason)
  {
    GTEST_SKIP() << "This machine has a GPU.";
  }
  vtkNew<vtkHalvixContour> filter;
  Messages errors(*filter, vtkCommand::ErrorEvent);
  const auto image = noiseImage({ 4, 4, 4 }, 1);
  EXPECT_THAT(reportOf(*surfaceFrom(*filter, image, { 50 })), testing::StartsWith("CPU"));
  filter->SetBackendToCUDA();
  EXPECT_EQ(surfaceFrom(*filter, image, { 50 })->GetNumberOfPoints(), 0);
  EXPECT_THAT(errors.take(), testing::ElementsAre(HasSubstr(*reason)));
}

} // namespace
} // namespace halvix::test
