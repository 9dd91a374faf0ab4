// SPDX-License-Identifier: BSD-3-Clause
#include "FilterFixture.h"
#include "Meshes.h"
#include "Subjects.h"
#include "Support/Seeds.h"
#include "Surfaces.h"

#include "vtkHalvixGradient.h"

#include <vtkCellData.h>
#include <vtkExtractVOI.h>
#include <vtkGradientFilter.h>
#include <vtkPointData.h>
#include <vtkRTAnalyticSource.h>
#include <vtkUnsignedCharArray.h>

namespace halvix::test
{
namespace
{

using Dataset = vtkSmartPointer<vtkDataSet>;

constexpr std::array derivativeNames{ "Gradient", "Divergence", "Vorticity", "Q Criterion" };

Snapshot valuesIn(vtkDataSet& dataset, const char* name, int where = vtkDataObject::POINT)
{
  vtkDataArray& array = *dataset.GetAttributes(where)->GetArray(name);
  const int width = array.GetNumberOfComponents();
  Snapshot values;
  for (Index at = 0; at < array.GetNumberOfValues(); ++at)
  {
    // So that NaN equals NaN.
    const double value = array.GetComponent(at / width, static_cast<int>(at % width));
    values.push_back(std::isnan(value) ? -123456 : value);
  }
  return values;
}

/// Adds "flow" at random, to the points and to the cells.
Dataset withNoisyFlow(
  const Dataset& dataset, unsigned seed, int type = VTK_DOUBLE, int components = 3)
{
  Dice dice(seed);
  for (const int where : { vtkDataObject::POINT, vtkDataObject::CELL })
  {
    dataset->GetAttributes(where)->AddArray(arrayOf("flow", type,
      dataset->GetNumberOfElements(where), components, [&](Index, int) { return dice.below(20); }));
  }
  return dataset;
}

Dataset differentiated(
  vtkHalvixGradient& filter, vtkDataSet* input, int where = vtkDataObject::POINT)
{
  filter.SetInputDataObject(input);
  filter.SetInputArrayToProcess(0, 0, 0, where, "flow");
  const bool isVector = input->GetAttributes(where)->GetArray("flow")->GetNumberOfComponents() == 3;
  filter.SetComputeDivergence(isVector);
  filter.SetComputeVorticity(isVector);
  filter.SetComputeQCriterion(isVector);
  filter.Update();
  auto output = vtk::TakeSmartPointer(filter.GetOutput()->NewInstance());
  output->ShallowCopy(filter.GetOutput());
  return output;
}

class Gradients : public FilterFixture<vtkHalvixGradient>
{
protected:
  void expectParaViewsValues(vtkDataSet* input, int where)
  {
    SCOPED_TRACE(text(
      input->GetClassName(), " with ", input->GetNumberOfCells(), " cells, association ", where));
    const vtkNew<vtkGradientFilter> reference;
    reference->SetInputData(input);
    reference->SetInputScalars(where, "flow");
    reference->SetResultArrayName("Gradient");
    reference->SetQCriterionArrayName("Q Criterion");
    reference->ComputeDivergenceOn();
    reference->ComputeVorticityOn();
    reference->ComputeQCriterionOn();
    reference->SetContributingCellOption(vtkGradientFilter::DataSetMax);
    reference->SetReplacementValueOption(vtkGradientFilter::NaN);
    reference->Update();
    const Dataset found = differentiated(*filter, input, where);
    for (const char* const name : derivativeNames)
    {
      EXPECT_TRUE(
        agree(valuesIn(*found, name, where), valuesIn(*reference->GetOutput(), name, where), 1e-4))
        << name;
    }
  }
};

TEST_P(Gradients, OfGridsAreParaViews)
{
  const auto image = noiseImage({ 7, 6, 5 }, 1);
  image->SetSpacing(0.5, -2, 3);
  const auto tilted = noiseImage({ 5, 6, 4 }, 1);
  tilted->SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1);
  for (const Dataset& grid : std::vector<Dataset>{ image, tilted, rectilinearFrom(*image),
         curvilinearFrom(*image), noiseImage({ 6, 1, 5 }, 1), noiseImage({ 1, 9, 1 }, 1) })
  {
    withNoisyFlow(grid, 1);
    expectParaViewsValues(grid, vtkDataObject::POINT);
    expectParaViewsValues(grid, vtkDataObject::CELL);
    EXPECT_THAT(reportOf(*filter->GetOutput()), testing::StartsWith(onGpu() ? "CUDA" : "CPU"));
  }
}

TEST_P(Gradients, OfMeshesAreParaViews)
{
  const Mesh withBorder = filledBox({ { 4, 4, 4 }, 3, false });
  withBorder->InsertNextCell(VTK_TRIANGLE, 3, std::array<vtkIdType, 3>{ 0, 1, 6 }.data());
  withBorder->GetCellData()->Initialize();
  for (const Dataset& mesh :
    std::vector<Dataset>{ filledBox({ { 5, 6, 4 }, 1, false }),
      filledBox({ { 5, 6, 4 }, 2, false, true, true }), withBorder,
      unstructuredFrom(noiseImage({ 6, 1, 5 }, 1)), unstructuredFrom(noiseImage({ 1, 1, 5 }, 1)) })
  {
    withNoisyFlow(mesh, 1);
    expectParaViewsValues(mesh, vtkDataObject::POINT);
    expectParaViewsValues(mesh, vtkDataObject::CELL);
  }
}

TEST_P(Gradients, OfCellsThatOnlyVtkTakesComeFromVtk)
{
  expectParaViewsValues(
    withNoisyFlow(withLagrangeCell(unstructuredFrom(noiseImage({ 4, 4, 4 }, 1))), 1),
    vtkDataObject::POINT);
  EXPECT_EQ(reportOf(*filter->GetOutput()), "VTK (vtkGradientFilter)");
}

TEST_P(Gradients, OfALinearFieldAreRightOnConvexPointSetsAmongOtherCells)
{
  const Vector slope(0.3, -0.4, 1.2);
  for (const int step : { 1, 3 })
  {
    const Mesh mesh = withConvexPointSets(filledBox({ { 4, 4, 4 }, 1, true, false, true }), step);
    mesh->GetPointData()->AddArray(arrayOf("flow", VTK_DOUBLE, mesh->GetNumberOfPoints(), 1,
      [&](Index point, int) { return Vector(mesh->GetPoint(point)).Dot(slope); }));
    const Dataset output = differentiated(*filter, mesh);
    EXPECT_EQ(output->GetCellType(0), VTK_CONVEX_POINT_SET);
    for (Index point = 0; point < mesh->GetNumberOfPoints(); ++point)
    {
      const Vector found(output->GetPointData()->GetArray("Gradient")->GetTuple(point));
      ASSERT_LT((found - slope).Norm(), 1e-3) << "step " << step << ", point " << point;
    }
  }
}

TEST_P(Gradients, OfALinearFieldAreExactInAnyUnitsAlsoBesideGaps)
{
  constexpr double rate = 1.5;
  const std::array<double, 9> slope{ 0, -rate, 0, rate, 0, 0, 0, 0, 0 };
  filter->UseMissingValueOn();
  for (const double unit : { 1.0, 1e-9, 1e20 })
  {
    for (const vtkSmartPointer<vtkPointSet>& input : std::vector<vtkSmartPointer<vtkPointSet>>{
           filledBox({ { 6, 5, 4 }, 1, true, true, true, true }),
           curvilinearFrom(*noiseImage({ 7, 7, 7 }, 1)) })
    {
      constexpr Index gap = 171;
      const Index count = input->GetNumberOfPoints();
      input->GetPoints()->SetData(arrayOf(nullptr, VTK_DOUBLE, count, 3,
        [&](Index point, int axis) { return input->GetPoint(point)[axis] * unit; }));
      input->GetPointData()->AddArray(arrayOf("flow", VTK_DOUBLE, count, 3,
        [&](Index point, int axis) {
          return point == gap ? -9999
                              : Vector(input->GetPoint(point)).Dot(Vector(&slope[3 * axis]));
        }));
      const Dataset output = differentiated(*filter, input);
      Index known = 0;
      for (Index point = 0; point < count; ++point)
      {
        const double q = output->GetPointData()->GetArray("Q Criterion")->GetTuple1(point);
        const double* const found = output->GetPointData()->GetArray("Gradient")->GetTuple(point);
        ASSERT_TRUE(std::isnan(q) ||
          (point != gap && std::abs(q - rate * rate) < 1e-9 &&
            agree({ found, found + 9 }, { slope.begin(), slope.end() }, 1e-9)))
          << point;
        known += !std::isnan(q);
      }
      // A point's only cell may be one with the gap.
      EXPECT_GE(known, count - 4);
    }
  }
}

TEST_P(Gradients, OnTheAxisOfASphericalGridAreThoseBesideIt)
{
  const auto ball = curvilinearFrom(*noiseImage({ 4, 7, 6 }, 1));
  const Index count = ball->GetNumberOfPoints();
  // The sine of pi is not quite 0, so the points of one pole are 1e-16 apart.
  ball->GetPoints()->SetData(arrayOf(nullptr, VTK_DOUBLE, count, 3,
    [](Index point, int axis)
    {
      const double east = 0.4 * static_cast<double>(point / 4 % 7);
      const double south = M_PI * std::floor(static_cast<double>(point) / 28) / 5;
      return static_cast<double>(point % 4) *
        Vector(sin(south) * cos(east), sin(south) * sin(east), cos(south))[axis];
    }));
  Dice dice(1);
  ball->GetPointData()->AddArray(arrayOf("flow", VTK_DOUBLE, count, 1,
    [&](Index point, int)
    { return Vector(ball->GetPoint(point)).Dot(Vector(1, 2, 3)) + 1e-9 * dice.below(9); }));
  for (const Dataset& input : std::vector<Dataset>{ ball, unstructuredFrom(ball) })
  {
    const Snapshot found = valuesIn(*differentiated(*filter, input), "Gradient");
    for (Index at = 0; at < 3 * count; ++at)
    {
      ASSERT_NEAR(found[at], 1 + at % 3, 1e-6) << input->GetClassName() << ", point " << at / 3;
    }
  }
}

TEST_P(Gradients, OfCellsAreZeroIfTheyAreFlatAndNaNIfTheyAreHidden)
{
  const Mesh row = unstructuredFrom(curvilinearFrom(*noiseImage({ 5, 2, 2 }, 1)));
  row->GetPoints()->SetData(arrayOf(nullptr, VTK_DOUBLE, 20, 3,
    [](Index point, int axis)
    {
      return axis == 0 ? std::array{ -1.0, 0.0, 1e-16, 1.0, 2.0 }[point % 5]
                       : static_cast<double>(point / 5 >> (axis - 1) & 1);
    }));
  row->GetCellData()->AddArray(
    arrayOf("flow", VTK_DOUBLE, 4, 1, [](Index cell, int) { return 2 * cell; }));
  row->AllocateCellGhostArray()->SetValue(3, vtkDataSetAttributes::HIDDENCELL);
  EXPECT_TRUE(agree(
    valuesIn(*differentiated(*filter, row, vtkDataObject::CELL), "Gradient", vtkDataObject::CELL),
    { 1, 0, 0, 0, 0, 0, 1, 0, 0, -123456, -123456, -123456 }, 1e-9));
}

TEST_P(Gradients, WarnOfLoneShellsAndOfCellArraysOnASplitMesh)
{
  const Mesh mesh = unstructuredFrom(curvilinearFrom(*noiseImage({ 3, 3, 3 }, 1)));
  mesh->GetPointData()->Initialize();
  mesh->GetCellData()->Initialize();
  mesh->GetPoints()->InsertNextPoint(-5, 0, 0);
  mesh->GetPoints()->InsertNextPoint(Vector(mesh->GetPoint(3)).GetData());
  mesh->InsertNextCell(VTK_TRIANGLE, 3, std::array<vtkIdType, 3>{ 0, 27, 28 }.data());
  const auto ofShells = testing::HasSubstr("NaN at 2 points");
  differentiated(*filter, withNoisyFlow(mesh, 1));
  EXPECT_THAT(warnings.take(), testing::ElementsAre(ofShells));
  differentiated(*filter, mesh, vtkDataObject::CELL);
  EXPECT_THAT(warnings.take(), testing::Contains(testing::HasSubstr("is split at 1 points")));
}

TEST_P(Gradients, OfATiltedPolygonLieInItsPlane)
{
  const vtkNew<vtkPoints> points;
  for (int corner = 0; corner < 7; ++corner)
  {
    points->InsertNextPoint(
      0.6 * std::cos(0.8 * corner), 2 * std::sin(0.8 * corner), 0.8 * std::cos(0.8 * corner));
  }
  const vtkNew<vtkCellArray> polygons;
  polygons->InsertNextCell({ 0, 1, 2, 3, 4, 5, 6 });
  const vtkNew<vtkPolyData> surface;
  surface->SetPoints(points);
  surface->SetPolys(polygons);
  surface->GetPointData()->AddArray(arrayOf("flow", VTK_DOUBLE, 7, 1,
    [&](Index point, int) { return points->GetPoint(point)[0] + points->GetPoint(point)[1]; }));
  const Snapshot found = valuesIn(*differentiated(*filter, surface), "Gradient");
  EXPECT_TRUE(agree({ found.begin(), found.begin() + 3 }, { 0.36, 1, 0.48 }, 1e-6));
}

TEST_P(Gradients, HaveTheSameBitsForAnySplitAndTheTypeOfTheField)
{
  forEachSeed(32,
    [](unsigned seed)
    {
      Dice dice(seed);
      const bool streams = seed % 4 == 0;
      const Shape shape{ 2 + dice.below(7), streams ? 40 : 2 + dice.below(7),
        streams ? 60 : 2 + dice.below(7) };
      const int kind = dice.below(4);
      const auto image = noiseImage(shape, seed);
      const Dataset input = kind == 0 ? Dataset(image)
        : kind == 1                   ? Dataset(curvilinearFrom(*image))
                                      : Dataset(filledBox({ shape, seed, true, true, kind == 2 }));
      const int type = dice.among({ VTK_FLOAT, VTK_DOUBLE, VTK_UNSIGNED_CHAR, VTK_INT });
      withNoisyFlow(input, seed, type, dice.among({ 1, 2, 3, 3, 3, 4 }));
      const int where = dice.below(2);
      const vtkNew<vtkHalvixGradient> own;
      own->SetBackendToCPU();
      const Dataset expected = differentiated(*own, input, where);
      EXPECT_EQ(expected->GetAttributes(where)->GetArray("Gradient")->GetDataType(),
        type == VTK_DOUBLE ? VTK_DOUBLE : VTK_FLOAT);
      own->SetBackend(static_cast<int>(GetParam()));
      own->SetMemoryLimit(streams ? 1 : 0);
      for (const int partitions : { 1, 2 + dice.below(6) })
      {
        own->SetPartitions(partitions);
        EXPECT_TRUE(agree(snapshotOf(*differentiated(*own, input, where)), snapshotOf(*expected)));
      }
    });
}

TEST_P(Gradients, OfAPartOfAnImageAreThoseOfTheWhole)
{
  const auto partOf = [&](bool updatesAll)
  {
    const vtkNew<vtkRTAnalyticSource> wavelet;
    filter->SetInputConnection(wavelet->GetOutputPort());
    if (updatesAll)
    {
      filter->UpdateWholeExtent();
    }
    const vtkNew<vtkExtractVOI> part;
    part->SetInputConnection(filter->GetOutputPort());
    part->SetVOI(-3, 2, 0, 0, 5, 10);
    part->Update();
    return valuesIn(*part->GetOutput(), "Gradient");
  };
  const Snapshot found = partOf(false);
  EXPECT_LT(filter->GetOutput()->GetNumberOfPoints(), 1000);
  EXPECT_EQ(found, partOf(true));
}

TEST_P(Gradients, SayWhatTheyLeaveOutOrReplace)
{
  using testing::ElementsAre;
  using testing::HasSubstr;
  const auto image = noiseImage({ 4, 4, 4 }, 1);
  filter->SetInputDataObject(image);
  filter->ComputeQCriterionOn();
  filter->Update();
  EXPECT_THAT(warnings.take(), ElementsAre(HasSubstr("Set ScalarArray to a vector")));
  EXPECT_EQ(filter->GetOutput()->GetPointData()->GetNumberOfArrays(), 2);
  EXPECT_EQ(image->GetPointData()->GetNumberOfArrays(), 1);
  filter->SetQCriterionArrayName("Gradient");
  filter->Update();
  expectError("Two results have the name");
  filter->ComputeQCriterionOff();
  filter->SetResultArrayName("value");
  filter->Update();
  EXPECT_THAT(warnings.take(), ElementsAre(HasSubstr("is replaced")));
  filter->ComputeGradientOff();
  filter->Update();
  EXPECT_THAT(warnings.take(), ElementsAre(HasSubstr("Nothing is computed")));
}

HALVIX_ON_EACH_BACKEND(Gradients);

} // namespace
} // namespace halvix::test
