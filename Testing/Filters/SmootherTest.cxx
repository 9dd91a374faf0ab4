// SPDX-License-Identifier: BSD-3-Clause
#include "FilterFixture.h"
#include "Support/Backends.h"
#include "Support/PlainSmoothing.h"
#include "Support/ScanDatasets.h"
#include "World.h"

#include "vtkHalvixPointSmoother.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

/// Run under mpiexec with any number of ranks, and alone.
namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;

class SmootherFilter
  : public FilterFixture<vtkHalvixPointSmoother>
  , protected World
{
protected:
  SmootherFilter()
  {
    filter->SetPartitions(1 + rank % 2);
    filter->SetIterations(parameters.iterations);
  }

  [[nodiscard]] Index firstOwn() const { return count * rank / ranks; }

  /// This rank's part of a list, from `first` on.
  template <class List>
  [[nodiscard]] List shareOf(const List& all, Index first = 0, Index end = -1) const
  {
    end = end < 0 ? count / ranks : end;
    return { all.begin() + firstOwn() + first, all.begin() + firstOwn() + end };
  }

  vtkPointSet& smooth(vtkDataObject* input)
  {
    filter->SetInputDataObject(input);
    return update();
  }

  vtkPointSet& update()
  {
    filter->Update();
    return *filter->GetOutput();
  }

  void expectReference(vtkDataSet& output, const std::vector<int>& pinned = {})
  {
    EXPECT_LT(
      greatestDistance(scanIn(output), shareOf(PlainCloud(scan).smoothed(parameters, pinned))),
      1e-6);
  }

  void expectError(const std::string& part)
  {
    filter->Update();
    FilterFixture::expectError(part);
  }

  static vtkIntArray& addNumbers(
    vtkFieldData& arrays, const char* name, const std::vector<int>& values)
  {
    const vtkNew<vtkIntArray> array;
    array->SetName(name);
    for (const int value : values)
    {
      array->InsertNextValue(value);
    }
    arrays.AddArray(array);
    return *array;
  }

  /// One to four ranks share them evenly, and so do 8 and 16.
  static constexpr Index count = 816;
  Scan<float> scan = sphereScan<float>(count);
  SmoothingParameters parameters{ 4 };
};

HALVIX_ON_EACH_BACKEND(SmootherFilter);

TEST_P(SmootherFilter, TheOutputIsTheInputWithItsPointsMoved)
{
  const auto grid = datasetOf<vtkUnstructuredGrid>(shareOf(scan));
  const vtkIdType corners[] = { 4, 2, 9 };
  grid->InsertNextCell(VTK_TRIANGLE, 3, corners);
  vtkIntArray& onCells = addNumbers(*grid->GetCellData(), "onCells", { 7 });
  vtkIntArray& onPoints =
    addNumbers(*grid->GetPointData(), "onPoints", std::vector<int>(count / ranks, 1));
  grid->GetPointData()->SetScalars(&onPoints);
  addNumbers(*grid->GetFieldData(), "note", { 3 });
  filter->GenerateDisplacementOn();

  vtkPointSet& output = smooth(grid);
  expectReference(output);
  EXPECT_STREQ(output.GetClassName(), "vtkUnstructuredGrid");
  EXPECT_EQ(output.GetPoints()->GetDataType(), VTK_FLOAT);
  EXPECT_EQ(output.GetCell(0)->GetPointId(2), 9);
  EXPECT_EQ(output.GetCellData()->GetArray("onCells"), &onCells);
  EXPECT_EQ(output.GetPointData()->GetScalars(), &onPoints);
  EXPECT_EQ(output.GetFieldData()->GetNumberOfArrays(), 2);
  EXPECT_FLOAT_EQ(output.GetPointData()->GetArray("Displacement")->GetComponent(5, 1),
    scanIn(output)[5][1] - shareOf(scan)[5][1]);

  EXPECT_EQ(scanIn(*grid), inDouble(shareOf(scan)));
  EXPECT_EQ(
    grid->GetPointData()->GetNumberOfArrays() + grid->GetFieldData()->GetNumberOfArrays(), 2);
}

TEST_P(SmootherFilter, EveryKindOfPointSetAndLayoutWorks)
{
  const Scan<double> own = inDouble(shareOf(scan));
  const auto bare = datasetOf<vtkPointSet>(own);
  EXPECT_STREQ(smooth(bare).GetClassName(), "vtkPointSet");
  EXPECT_EQ(update().GetPoints()->GetDataType(), VTK_DOUBLE);
  expectReference(update());

  const auto separate = datasetOf(own);
  const vtkNew<vtkSOADataArrayTemplate<double>> coordinates;
  coordinates->DeepCopy(separate->GetPoints()->GetData());
  separate->GetPoints()->SetData(coordinates);
  expectReference(smooth(separate));

  filter->SetController(nullptr);
  const auto sheet = datasetOf<vtkStructuredGrid>(scan);
  sheet->SetDimensions(30, 20, 1);
  EXPECT_EQ(smooth(sheet).GetNumberOfCells(), 29 * 19);
  EXPECT_LT(greatestDistance(scanIn(update()), PlainCloud(scan).smoothed(parameters)), 1e-6);
  filter->GenerateGraphOn();
  EXPECT_STREQ(update().GetClassName(), "vtkPolyData");
}

TEST_P(SmootherFilter, BlocksAreOneCloudAndTheGraphCrossesThem)
{
  const vtkNew<vtkMultiBlockDataSet> blocks;
  const auto first = datasetOf(shareOf(scan, 0, 50));
  addNumbers(*first->GetPointData(), "number", std::vector<int>(50, 8));
  blocks->SetBlock(0, first);
  blocks->SetBlock(2, vtkNew<vtkImageData>());
  blocks->SetBlock(3, vtkNew<vtkUnstructuredGrid>());
  blocks->SetBlock(4, datasetOf<vtkUnstructuredGrid>(inDouble(shareOf(scan, 50))));
  filter->SetInputDataObject(blocks);
  filter->GenerateGraphOn();
  filter->Update();

  const PlainCloud plain(scan);
  const Scan<double> expected = plain.smoothed(parameters);
  const auto rows = shareOf(plain.graph(parameters));
  auto* const output = vtkMultiBlockDataSet::SafeDownCast(filter->GetOutputDataObject(0));
  for (const auto& [block, start, end] :
    { std::tuple<int, Index, Index>(0, 0, 50), { 4, 50, count / ranks } })
  {
    auto& graph = *vtkPointSet::SafeDownCast(output->GetBlock(block));
    EXPECT_STREQ(graph.GetClassName(), blocks->GetBlock(block)->GetClassName());
    Scan<double> lines;
    for (Index point = start; point < end; ++point)
    {
      for (const Index neighbor : rows[point])
      {
        lines.insert(lines.end(), { expected[firstOwn() + point], expected[neighbor] });
      }
    }
    const Scan<double> points = scanIn(graph);
    Scan<double> found;
    for (Index line = 0; line < graph.GetNumberOfCells(); ++line)
    {
      vtkCell& cell = *graph.GetCell(line);
      found.insert(found.end(), { points.at(cell.GetPointId(0)), points.at(cell.GetPointId(1)) });
    }
    EXPECT_LT(greatestDistance(found, lines), 1e-6);
    vtkUnsignedCharArray& ghosts = *graph.GetPointGhostArray();
    EXPECT_EQ(std::count(ghosts.Begin(), ghosts.End(), 0), end - start);
  }
  auto& withNumbers = *vtkPointSet::SafeDownCast(output->GetBlock(0));
  EXPECT_EQ(
    withNumbers.GetPointData()->GetArray("number")->GetTuple1(withNumbers.GetNumberOfPoints() - 1),
    8);
}

TEST_P(SmootherFilter, ChangedPointsAndPinsAreSeen)
{
  const auto input = datasetOf(shareOf(scan));
  std::vector<int> pinned(count);
  vtkIntArray& pins = addNumbers(*input->GetPointData(), "pins", shareOf(pinned));
  filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "pins");
  const vtkNew<vtkPolyData> held;
  held->ShallowCopy(&smooth(input));
  expectReference(*held);
  const Scan<double> before = scanIn(*held);

  // The other ranks must follow one whose input has changed.
  scan[3] = { 0.5, 0.5, 0.5 };
  pinned[4] = 1;
  if (rank == 0)
  {
    input->GetPoints()->SetPoint(3, 0.5, 0.5, 0.5);
    input->GetPoints()->GetData()->Modified();
    pins.SetValue(4, 1);
  }
  filter->SetLambda(parameters.lambda = 0.635);
  expectReference(update(), pinned);
  EXPECT_EQ(scanIn(*held), before);
}

TEST_P(SmootherFilter, RanksWithoutPointsTakePart)
{
  EXPECT_EQ(smooth(vtkNew<vtkPolyData>()).GetNumberOfPoints(), 0);
  const bool holdsAll = rank == ranks - 1;
  const Scan<double> result = scanIn(smooth(datasetOf(holdsAll ? scan : Scan<float>())));
  EXPECT_LT(
    greatestDistance(result, holdsAll ? PlainCloud(scan).smoothed(parameters) : Scan<double>()),
    1e-6);
  filter->GenerateGraphOn();
  EXPECT_EQ(update().GetNumberOfCells() > 0, holdsAll);
}

TEST_P(SmootherFilter, BadInputIsNamedAndTheNextUpdateWorks)
{
  const vtkNew<vtkImageData> image;
  image->SetDimensions(2, 2, 2);
  filter->SetInputDataObject(image);
  expectError("vtkImageData");

  const auto input = datasetOf(shareOf(scan));
  addNumbers(*input->GetPointData(), "short", { 1 });
  addNumbers(*input->GetPointData(), "pairs", std::vector<int>(2 * count / ranks))
    .SetNumberOfComponents(2);
  const vtkNew<vtkStringArray> words;
  words->SetName("words");
  words->SetNumberOfValues(count / ranks);
  input->GetPointData()->AddArray(words);
  filter->SetInputDataObject(input);
  for (const char* name : { "absent", "short", "pairs", "words" })
  {
    filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, name);
    expectError(name);
  }
  filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "");
  filter->SetNeighbors(500);
  expectError("Neighbors is 500");
  filter->SetNeighbors(40);
  expectReference(update());
}

TEST_P(SmootherFilter, StepsThatAmplifyNoiseWarnOnOneRank)
{
  filter->SetMu(-1.5);
  smooth(datasetOf(shareOf(scan)));
  EXPECT_THAT(warnings.take(),
    testing::AllOf(testing::SizeIs(rank == 0), testing::Each(HasSubstr("amplify"))));
}

TEST_P(SmootherFilter, WithoutItsControllerItForgetsTheOtherRanks)
{
  smooth(datasetOf(shareOf(scan)));
  filter->SetController(nullptr);
  EXPECT_LT(
    greatestDistance(scanIn(update()), PlainCloud(shareOf(scan)).smoothed(parameters, {})), 1e-6);
  // A share alone is sparser, and may shrink.
  warnings.take();
  filter->SetController(controller);
  expectReference(update());
}

} // namespace
} // namespace halvix::test
