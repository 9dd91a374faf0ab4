// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"

#include <vtkExtractVOI.h>
#include <vtkImageCast.h>
#include <vtkImageShiftScale.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNonOverlappingAMR.h>
#include <vtkRTAnalyticSource.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkUniformGrid.h>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;

class RelaxationFilter : public RelaxationFixture
{
protected:
  static constexpr vtkIdType hole = 4 + 9 * 2;

  /// The value is i, but for a hole of 100 at (4, 2).
  static vtkSmartPointer<vtkImageData> ramp(int type = VTK_FLOAT)
  {
    return imageOf(
      { 9, 5, 1 }, [](Index i, Index j, Index) { return i == 4 && j == 2 ? 100 : i; }, type);
  }

  static double valueAt(vtkDataObject* output, vtkIdType point)
  {
    return vtkImageData::SafeDownCast(output)->GetPointData()->GetScalars()->GetComponent(point, 0);
  }

  bool keptInput()
  {
    auto* report = filter->GetOutput()->GetFieldData()->GetAbstractArray("HalvixBackend");
    return report->GetVariantValue(0).ToString().find("input kept") != std::string::npos;
  }
};

TEST_P(RelaxationFilter, EveryTypeIsFilledUnderItsNameInFloatOrDouble)
{
  filter->UseMissingValueOn();
  filter->SetMissingValue(100);
  filter->GenerateFilledMaskOn();
  for (const auto& [type, outputType] :
    { std::pair(VTK_CHAR, VTK_FLOAT), { VTK_UNSIGNED_CHAR, VTK_FLOAT }, { VTK_SHORT, VTK_FLOAT },
      { VTK_UNSIGNED_SHORT, VTK_FLOAT }, { VTK_FLOAT, VTK_FLOAT }, { VTK_INT, VTK_DOUBLE },
      { VTK_UNSIGNED_INT, VTK_DOUBLE }, { VTK_ID_TYPE, VTK_DOUBLE },
      { VTK_UNSIGNED_LONG, VTK_DOUBLE }, { VTK_DOUBLE, VTK_DOUBLE } })
  {
    const auto image = ramp(type);
    const vtkMTimeType time = image->GetMTime();
    vtkPointData& arrays = *relax(image)->GetPointData();
    EXPECT_STREQ(arrays.GetScalars()->GetName(), "value");
    EXPECT_EQ(arrays.GetScalars()->GetDataType(), outputType);
    EXPECT_NEAR(valueAt(filter->GetOutput(), hole), 4, 1e-6);
    EXPECT_EQ(arrays.GetArray("Filled")->GetTuple1(hole), 1);
    EXPECT_EQ(arrays.GetArray("Filled")->GetTuple1(hole + 1), 0);
    EXPECT_EQ(figureOf(filter->GetOutput(), "Converged"), 1);
    EXPECT_EQ(valueAt(image, hole), 100);
    EXPECT_EQ(image->GetMTime(), time);
    EXPECT_EQ(image->GetFieldData()->GetNumberOfArrays(), 0);
  }
}

TEST_P(RelaxationFilter, TheFieldDataTellsTheCourseOfTheRun)
{
  filter->SetMethodToJacobi();
  filter->SetMaximumIterations(70);
  vtkImageData* output = relax(noiseImage({ 40, 40, 1 }, 1));
  vtkDataArray* history = output->GetFieldData()->GetArray("ResidualHistory");
  EXPECT_EQ(figureOf(output, "Iterations"), 70);
  EXPECT_EQ(figureOf(output, "Converged"), 0);
  ASSERT_EQ(history->GetNumberOfTuples(), 3);
  EXPECT_EQ(history->GetTuple1(0), 1);
  EXPECT_EQ(history->GetTuple1(2), figureOf(output, "Residual"));
  EXPECT_THAT(warnings.take(), ElementsAre(HasSubstr("Not converged")));
}

TEST_P(RelaxationFilter, CellArraysUseTheCellsAndTheirSpacing)
{
  // With both ends at 0 and a source of 1, the solution is the parabola x (L - x) / (2 k).
  const auto image = imageOf({ 1, 12, 4 }, [](Index, Index, Index) { return 7; });
  image->SetSpacing(0, 0.5, 3);
  vtkCellData& cells = *image->GetCellData();
  cells.AddArray(arrayOf("u", VTK_DOUBLE, 33, 1, [](Index, int) { return 0; }));
  cells.AddArray(arrayOf("f", VTK_SHORT, 33, 1, [](Index, int) { return 1; }));
  cells.AddArray(arrayOf("k", VTK_FLOAT, 33, 1, [](Index, int) { return 4; }));
  cells.AddArray(
    arrayOf("ends", VTK_BIT, 33, 1, [](Index cell, int) { return cell % 11 % 10 == 0; }));
  choose(Relaxing::FIELD_ARRAY, "u", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  choose(Relaxing::SOURCE_ARRAY, "f", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  choose(Relaxing::CONDUCTIVITY_ARRAY, "k");
  choose(Relaxing::MASK_ARRAY, "ends");
  vtkImageData* output = relax(image);
  EXPECT_NEAR(output->GetCellData()->GetArray("u")->GetTuple1(11 + 3), 1.5 * 3.5 / 8, 1e-5);
  EXPECT_EQ(output->GetPointData()->GetScalars(), image->GetPointData()->GetScalars());
}

TEST_P(RelaxationFilter, SeparateComponentsKeepTheirNamesAndRole)
{
  const auto image = ramp();
  vtkNew<vtkSOADataArrayTemplate<double>> vectors;
  vectors->DeepCopy(arrayOf("flow", VTK_DOUBLE, 45, 3,
    [](Index point, int component)
    { return point == hole ? NAN : static_cast<double>(point * component); }));
  vectors->SetName("flow");
  vectors->SetComponentName(2, "up");
  image->GetPointData()->SetVectors(vectors);
  choose(Relaxing::FIELD_ARRAY, "flow");
  vtkDataArray* relaxed = relax(image)->GetPointData()->GetVectors();
  EXPECT_NEAR(relaxed->GetComponent(hole, 2), 2 * hole, 1e-9);
  EXPECT_STREQ(relaxed->GetComponentName(2), "up");
}

TEST_P(RelaxationFilter, UnnamedScalarsAreReplaced)
{
  const auto image = ramp();
  image->GetPointData()->GetScalars()->SetName(nullptr);
  EXPECT_NEAR(valueAt(relax(image), hole), 4, 1e-4);
  EXPECT_EQ(filter->GetOutput()->GetPointData()->GetNumberOfArrays(), 1);
}

TEST_P(RelaxationFilter, HiddenSamplesKeepTheirValueAndGiveNone)
{
  const auto image =
    imageOf({ 5, 5, 1 }, [](Index i, Index j, Index) { return i == 2 && j == 2 ? 100 : 3; });
  image->GetPointData()->AddArray(arrayOf(vtkDataSetAttributes::GhostArrayName(), VTK_UNSIGNED_CHAR,
    25, 1, [](Index point, int) { return point == 12 ? vtkDataSetAttributes::HIDDENPOINT : 0; }));
  filter->SetFixedToBorder();
  EXPECT_EQ(valueAt(relax(image), 12), 100);
  EXPECT_EQ(valueAt(filter->GetOutput(), 11), 3);

  // The point's four cells are all that is not border.
  image->GetCellData()->AddArray(
    arrayOf("u", VTK_FLOAT, 16, 1, [](Index cell, int) { return cell == 5 ? 9 : 1; }));
  choose(Relaxing::FIELD_ARRAY, "u", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  EXPECT_EQ(relax(image)->GetCellData()->GetArray("u")->GetTuple1(5), 9);
}

TEST_P(RelaxationFilter, LeavesAreSeparateProblemsAndOthersPass)
{
  vtkNew<vtkMultiBlockDataSet> blocks;
  const auto without = ramp();
  without->GetPointData()->GetScalars()->SetName("other");
  blocks->SetBlock(0, ramp());
  blocks->SetBlock(1, without);
  blocks->SetBlock(3, imageOf({ 3, 3, 3 }, [](Index, Index, Index) { return NAN; }));
  blocks->SetBlock(4, vtkNew<vtkTable>());
  choose(Relaxing::FIELD_ARRAY, "value");
  relax(blocks);
  auto* output = vtkMultiBlockDataSet::SafeDownCast(filter->GetOutputDataObject(0));
  EXPECT_NEAR(valueAt(output->GetBlock(0), hole), 4, 1e-4);
  EXPECT_EQ(valueAt(output->GetBlock(1), hole), 100);
  EXPECT_EQ(output->GetBlock(2), nullptr);
  EXPECT_TRUE(output->GetBlock(4)->IsA("vtkTable"));
  EXPECT_THAT(warnings.take(),
    ElementsAre(HasSubstr("Leaf 2: 27 samples stay missing"), HasSubstr("An image had no hole")));

  vtkNew<vtkNonOverlappingAMR> levels;
  vtkNew<vtkUniformGrid> grid;
  grid->ShallowCopy(ramp());
  initializeLevels(*levels, 1);
  levels->SetDataSet(0, 0, grid);
  relax(levels);
  auto* relaxedLevels = vtkNonOverlappingAMR::SafeDownCast(filter->GetOutputDataObject(0));
  EXPECT_NEAR(valueAt(vtkCompositeDataSet::GetDataSets(relaxedLevels).at(0), hole), 4, 1e-4);
  EXPECT_EQ(valueAt(grid, hole), 100);
}

TEST_P(RelaxationFilter, TheWholeExtentIsSolvedWhateverIsAskedFor)
{
  vtkNew<vtkRTAnalyticSource> wavelet;
  vtkNew<vtkImageCast> shorts;
  shorts->SetInputConnection(wavelet->GetOutputPort());
  shorts->SetOutputScalarTypeToShort();
  filter->SetInputConnection(shorts->GetOutputPort());
  vtkNew<vtkExtractVOI> subset;
  subset->SetInputConnection(filter->GetOutputPort());
  subset->SetVOI(-2, 2, -2, 2, 0, 0);
  vtkNew<vtkImageShiftScale> unchanged;
  unchanged->SetInputConnection(subset->GetOutputPort());
  unchanged->Update();
  const double centre = unchanged->GetOutput()->GetScalarComponentAsDouble(0, 0, 0, 0);

  filter->Modified();
  filter->UpdateWholeExtent();
  EXPECT_EQ(centre, filter->GetOutput()->GetScalarComponentAsDouble(0, 0, 0, 0));
  filter->UpdatePiece(1, 3, 0);
  EXPECT_EQ(centre, filter->GetOutput()->GetScalarComponentAsDouble(0, 0, 0, 0));
}

TEST_P(RelaxationFilter, KeptInputIsNeverStale)
{
  const auto image = ramp();
  image->GetPointData()->AddArray(arrayOf("all", VTK_INT, 45, 1, [](Index, int) { return 1; }));
  relax(image);
  filter->SetFixedToKnown();
  EXPECT_EQ(valueAt(relax(image), hole), 100);
  EXPECT_TRUE(keptInput());

  image->GetPointData()->GetScalars()->SetTuple1(hole, 50);
  image->GetPointData()->GetScalars()->Modified();
  EXPECT_EQ(valueAt(relax(image), hole), 50);
  EXPECT_FALSE(keptInput());

  // Fixed decides whether the mask is read at all.
  choose(Relaxing::MASK_ARRAY, "all");
  filter->SetFixedToBorder();
  EXPECT_NEAR(valueAt(relax(image), hole), 4, 1e-4);
  EXPECT_THAT(warnings.take(), ElementsAre(HasSubstr("To use it, set Fixed to Mask")));
  filter->SetFixedToMask();
  EXPECT_EQ(valueAt(relax(image), hole), 50);
}

TEST_P(RelaxationFilter, EmptyInputGivesEmptyOutputAndNoError)
{
  EXPECT_EQ(relax(vtkNew<vtkImageData>())->GetNumberOfPoints(), 0);
  relax(vtkNew<vtkMultiBlockDataSet>());
  EXPECT_TRUE(filter->GetOutputDataObject(0)->IsA("vtkMultiBlockDataSet"));
}

TEST_P(RelaxationFilter, WrongInputIsNamedAndTheNextUpdateWorks)
{
  filter->Update();
  expectError("There is no input");
  const auto image = ramp();
  relax(curvilinearFrom(*image));
  expectError("vtkStructuredGrid, and only images and rectilinear grids");

  const auto zero = [](Index, int) { return 0; };
  vtkNew<vtkStringArray> words;
  words->SetName("words");
  words->SetNumberOfValues(45);
  image->GetPointData()->AddArray(words);
  image->GetPointData()->AddArray(arrayOf("short", VTK_FLOAT, 10, 1, zero));
  image->GetPointData()->AddArray(arrayOf("pairs", VTK_FLOAT, 45, 2, zero));
  image->GetCellData()->AddArray(arrayOf("cells", VTK_FLOAT, 32, 1, zero));
  for (const auto& [index, name, part] :
    { std::tuple(Relaxing::FIELD_ARRAY, "absent", "no point array \"absent\". Set Field"),
      { Relaxing::FIELD_ARRAY, "words", "Field is the array \"words\", which holds string" },
      { Relaxing::SOURCE_ARRAY, "short", "\"short\" has 10 tuples for 45 points" },
      { Relaxing::SOURCE_ARRAY, "pairs", "Source has 2 components" },
      { Relaxing::CONDUCTIVITY_ARRAY, "pairs", "Conductivity is the point array \"pairs\"" },
      { Relaxing::DOMAIN_ARRAY, "cells", "Domain is set, and the input has no point array" } })
  {
    choose(index, name);
    relax(image);
    expectError(part);
    choose(index, "");
    EXPECT_NEAR(valueAt(relax(image), hole), 4, 1e-4);
  }
}

HALVIX_ON_EACH_BACKEND(RelaxationFilter);

} // namespace
} // namespace halvix::test
