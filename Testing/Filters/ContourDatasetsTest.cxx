// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Meshes.h"

#include <vtkAMRBox.h>
#include <vtkAMRUtilities.h>
#include <vtkCellDataToPointData.h>
#include <vtkCompositeDataSet.h>
#include <vtkContourFilter.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridContour.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkRandomHyperTreeGridSource.h>
#include <vtkUniformGrid.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#include <set>

namespace halvix::test
{
namespace
{

using ContourOfDatasets = ContourFixture;
using testing::HasSubstr;
using testing::StartsWith;

Output stockContour(vtkDataObject* input, const std::vector<double>& isovalues)
{
  vtkNew<vtkContourFilter> reference;
  return surfaceFrom(*reference, input, isovalues);
}

TEST_P(ContourOfDatasets, NormalsAndWindingAreRightOnGridsOfEitherHand)
{
  const Vector slope(0.3, -1, 2);
  filter->ComputeGradientsOn();
  const auto image = noiseImage({ 9, 8, 7 }, 0);
  for (const Vector& signs :
    { Vector(1, 1, 1), Vector(-1, 1, 1), Vector(1, -1, -1), Vector(-1, -1, -1) })
  {
    for (const vtkSmartPointer<vtkDataSet>& grid : std::vector<vtkSmartPointer<vtkDataSet>>{
           rectilinearFrom(*image, signs), curvilinearFrom(*image, signs) })
    {
      sample(*grid, [&](const Vector& point) { return point.Dot(slope); });
      const double isovalue = Vector(grid->GetCenter()).Dot(slope);
      const Output plane = contour(grid, { isovalue });
      ASSERT_GT(plane->GetNumberOfCells(), 0);
      for (vtkIdType cell = 0; cell < plane->GetNumberOfCells(); ++cell)
      {
        const vtkIdType point = cornersOf(*plane, cell)[0];
        ASSERT_NEAR(Vector(plane->GetPoint(point)).Dot(slope), isovalue, 1e-5);
        ASSERT_LT((vectorAt(*plane, "Gradients", point) - slope).Norm(), 1e-9);
        ASSERT_LT((vectorAt(*plane, "Normals", point) + slope.Normalized()).Norm(), 1e-6);
        ASSERT_LT(windingOf(*plane, cell).Dot(slope), 1e-6) << grid->GetClassName() << signs;
      }
    }
  }
}

TEST_P(ContourOfDatasets, DoublePointsStayDouble)
{
  const auto image = imageOf({ 2, 2, 2 }, [](Index i, Index, Index) { return i; });
  const auto survey = [](Index index, int) { return 5e8 + 1e-3 * static_cast<double>(index); };
  const auto rectilinear = rectilinearFrom(*image);
  EXPECT_EQ(contour(rectilinear, { 0.5 })->GetPoints()->GetDataType(), VTK_FLOAT);
  rectilinear->SetXCoordinates(arrayOf(nullptr, VTK_DOUBLE, 2, 1, survey));
  EXPECT_NEAR(contour(rectilinear, { 0.5 })->GetPoint(0)[0], 5e8 + 5e-4, 1e-6);
  const auto curvilinear = curvilinearFrom(*image);
  EXPECT_EQ(contour(curvilinear, { 0.5 })->GetPoints()->GetDataType(), VTK_FLOAT);
  curvilinear->GetPoints()->SetData(arrayOf(nullptr, VTK_DOUBLE, 8, 3,
    [&](Index point, int axis) { return survey(point >> axis & 1, 0); }));
  EXPECT_NEAR(contour(curvilinear, { 0.5 })->GetPoint(0)[0], 5e8 + 5e-4, 1e-6);
}

TEST_P(ContourOfDatasets, CollapsedCellsAndNanPointsGiveNoNan)
{
  const auto grid = curvilinearFrom(*noiseImage({ 6, 6, 6 }, 1));
  for (vtkIdType point = 0; point < 72; ++point)
  {
    grid->GetPoints()->SetPoint(point, 0, 0, 0);
  }
  grid->GetPoints()->SetPoint(165, NAN, 0, 0);
  filter->CloseBordersOn();
  const Output surface = contour(grid, { 50.5 });
  ASSERT_TRUE(surface->GetNumberOfPoints() > 0 && usesEveryPoint(*surface));
  for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point)
  {
    ASSERT_TRUE(std::isfinite(Vector(surface->GetPoint(point)).Norm()));
    ASSERT_NEAR(vectorAt(*surface, "Normals", point).Norm(), 1, 1e-6);
  }
}

TEST_P(ContourOfDatasets, OtherDatasetsGoToVtkAndSaySo)
{
  const auto image = noiseImage({ 7, 6, 5 }, 1);
  image->GetPointData()->AddArray(
    arrayOf("other", VTK_FLOAT, 210, 1, [](Index at, int) { return at % 11; }));
  const Output surface = contour(image, { 50.5 });
  surface->GetPointData()->SetActiveScalars("other");
  filter->GenerateTrianglesOff();
  for (const vtkSmartPointer<vtkDataSet>& dataset : std::vector<vtkSmartPointer<vtkDataSet>>{
         unstructuredFrom(image), surface, noiseImage({ 500, 1, 1 }, 1) })
  {
    const Output result = contour(dataset, { 5.5 });
    const char* name = dataset->GetPointData()->GetScalars()->GetName();
    vtkNew<vtkContourFilter> reference;
    reference->GenerateTrianglesOff();
    EXPECT_TRUE(sameCells(*result, *surfaceFrom(*reference, dataset, { 5.5 }), { 1e-5, { name } }));
    EXPECT_STREQ(result->GetPointData()->GetScalars()->GetName(), name);
    EXPECT_EQ(reportOf(*result), "VTK (vtkContourFilter)");
  }
}

TEST_P(ContourOfDatasets, VtkGetsComponentsOfCellArraysAndTheSwitches)
{
  const auto grid = withLagrangeCell(unstructuredFrom(noiseImage({ 6, 6, 6 }, 1)));
  const auto heat = [](Index cell, int component) { return component * (cell % 7); };
  grid->GetPointData()->Initialize();
  grid->GetCellData()->SetScalars(
    arrayOf("heat", VTK_DOUBLE, 125, 1, [&](Index cell, int) { return heat(cell, 1); }));
  vtkNew<vtkCellDataToPointData> average;
  average->SetInputData(grid);
  average->Update();
  const Output expected = stockContour(average->GetOutput(), { 3.1 });

  grid->GetCellData()->SetScalars(arrayOf("heat", VTK_INT, 125, 2, heat));
  filter->SetComponent(1);
  EXPECT_TRUE(sameCells(*contour(grid, { 3.1 }), *expected, { 1e-5, { "heat" } }));
  EXPECT_EQ(filter->GetOutput()->GetCellData()->GetNumberOfArrays(), 1);
  EXPECT_EQ(grid->GetPointData()->GetNumberOfArrays(), 0);
  filter->InterpolateAttributesOff();
  filter->ComputeScalarsOff();
  filter->ComputeNormalsOff();
  const Output bare = contour(grid, { 3.1 });
  EXPECT_TRUE(sameCells(*bare, *expected));
  EXPECT_EQ(
    bare->GetPointData()->GetNumberOfArrays() + bare->GetCellData()->GetNumberOfArrays(), 0);
}

TEST_P(ContourOfDatasets, ConvexPointSetsWithoutVolumeGiveNothing)
{
  const Mesh mesh = withConvexPointSets(unstructuredFrom(noiseImage({ 3, 3, 3 }, 1)), 1);
  const vtkIdType nowhere = mesh->GetPoints()->InsertNextPoint(NAN, 0, 0);
  sample(*mesh, [](const Vector& point) { return point[0] + 0.1 * point[1]; });
  const auto expected = sizeOf(*contour(mesh, { 0.55 }));
  ASSERT_GT(expected.second, 0);
  for (const std::vector<vtkIdType>& corners : std::vector<std::vector<vtkIdType>>{
         {}, { 0, 1, 3 }, { 0, 1, 1, 3, 3 }, { 0, 1, 3, 4 }, { 0, 1, 3, 9, nowhere } })
  {
    mesh->InsertNextCell(
      VTK_CONVEX_POINT_SET, static_cast<vtkIdType>(corners.size()), corners.data());
    mesh->Modified();
    EXPECT_EQ(sizeOf(*contour(mesh, { 0.55 })), expected) << corners.size();
  }
}

TEST_P(ContourOfDatasets, OptionsThatVtkLacksGiveOneWarning)
{
  const auto grid = withLagrangeCell(unstructuredFrom(noiseImage({ 4, 4, 4 }, 1)));
  filter->CloseBordersOn();
  filter->ComputeGradientsOn();
  EXPECT_GT(contour(grid, { 50.5 })->GetNumberOfCells(), 0);
  contour(grid, { 40.5 });
  EXPECT_THAT(
    warnings.take(), testing::ElementsAre(HasSubstr("ignores ComputeGradients, CloseBorders")));
}

TEST_P(ContourOfDatasets, AHyperTreeGridGoesToVtk)
{
  vtkNew<vtkRandomHyperTreeGridSource> source;
  source->SetMaxDepth(3);
  source->Update();
  vtkNew<vtkHyperTreeGridContour> reference;
  reference->SetInputConnection(source->GetOutputPort());
  reference->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "Depth");
  reference->SetValue(0, 1.5);
  reference->Update();
  choose("Depth", vtkDataObject::FIELD_ASSOCIATION_POINTS);
  const Output surface = contour(source->GetOutputDataObject(0), { 1.5 });
  EXPECT_TRUE(sameCells(*surface, *reference->GetPolyDataOutput()));
  EXPECT_EQ(reportOf(*surface), "VTK (vtkHyperTreeGridContour)");
}

TEST_P(ContourOfDatasets, VtkGetsTheSettingsForHyperTreeGridsThatItHas)
{
  vtkNew<vtkRandomHyperTreeGridSource> source;
  source->SetDimensions(3, 3, 3);
  source->SetMaxDepth(2);
  source->Update();
  vtkDataObject* const tree = source->GetOutputDataObject(0);
  choose("Depth", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  const Output byVoxels = contour(tree, { 1.5 });
  ASSERT_GT(byVoxels->GetNumberOfCells(), 0);
  EXPECT_TRUE(byVoxels->GetPointData()->GetScalars()->HasStandardMemoryLayout());

  filter->SetHTGStrategy3D(vtkHalvixContour::USE_DECOMPOSED_POLYHEDRA);
  filter->UseImplicitArraysHTGOn();
  const Output surface = contour(tree, { 1.5 });
  vtkDataArray* const values = surface->GetPointData()->GetScalars();
  ASSERT_NE(values, nullptr);
  EXPECT_STREQ(values->GetName(), "Depth");
  EXPECT_EQ(values->GetTuple1(0), 1.5);
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 3, 20240617)
  vtkNew<vtkHyperTreeGridContour> reference;
  reference->SetInputData(tree);
  reference->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "Depth");
  reference->SetValue(0, 1.5);
  reference->SetStrategy3D(vtkHyperTreeGridContour::USE_DECOMPOSED_POLYHEDRA);
  reference->Update();
  EXPECT_TRUE(sameCells(*surface, *reference->GetPolyDataOutput()));
  EXPECT_NE(sizeOf(*surface), sizeOf(*byVoxels));
  EXPECT_FALSE(values->HasStandardMemoryLayout());
#elif VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 3, 0)
  EXPECT_TRUE(sameCells(*surface, *byVoxels));
  EXPECT_THAT(warnings.take(), testing::ElementsAre(HasSubstr("so it uses voxels")));
#endif
}

TEST_P(ContourOfDatasets, AMixedTreeKeepsItsShapeAndNames)
{
  const auto image = noiseImage({ 8, 7, 6 }, 1);
  const auto bare = noiseImage({ 3, 3, 3 }, 1);
  bare->GetPointData()->Initialize();
  const std::vector<vtkSmartPointer<vtkDataSet>> blocks{ image,
    curvilinearFrom(*noiseImage({ 5, 9, 4 }, 2, VTK_DOUBLE)),
    withLagrangeCell(unstructuredFrom(image)), nullptr, bare };
  vtkNew<vtkMultiBlockDataSet> inner;
  for (unsigned index = 0; index < blocks.size(); ++index)
  {
    inner->SetBlock(index, blocks[index]);
  }
  vtkNew<vtkMultiBlockDataSet> root;
  root->SetBlock(0, inner);
  root->GetMetaData(0U)->Set(vtkCompositeDataSet::NAME(), "parts");

  contour(root, { 50.5 });
  auto* output = vtkMultiBlockDataSet::SafeDownCast(filter->GetOutputDataObject(0));
  EXPECT_STREQ(output->GetMetaData(0U)->Get(vtkCompositeDataSet::NAME()), "parts");
  EXPECT_THAT(reportOf(*output),
    testing::AllOf(StartsWith(backendLabel()), HasSubstr("1 of 4 blocks by VTK")));
  const auto leaf = [&](unsigned index)
  {
    return vtkPolyData::SafeDownCast(
      vtkMultiBlockDataSet::SafeDownCast(output->GetBlock(0))->GetBlock(index));
  };
  for (unsigned index = 0; index < 3; ++index)
  {
    EXPECT_TRUE(
      sameCells(*leaf(index), *stockContour(blocks[index], { 50.5 }), { 1e-3, {}, {}, false }));
    EXPECT_THAT(reportOf(*leaf(index)), StartsWith(index == 2 ? "VTK" : backendLabel()));
  }
  EXPECT_EQ(leaf(3), nullptr);
  EXPECT_EQ(leaf(4)->GetNumberOfPoints(), 0);
  EXPECT_GT(contour(image, { 50.5 })->GetNumberOfCells(), 0)
    << "Plain input gives plain output again";
}

TEST_P(ContourOfDatasets, ManyBlocksEachGetTheirSurfaceAndTheirOwnIds)
{
  vtkNew<vtkPartitionedDataSetCollection> collection;
  for (unsigned block = 0; block < 60; ++block)
  {
    collection->SetPartition(
      block / 20, block % 20, noiseImage({ 5 + block % 9, 6, 4 + block }, block));
  }
  filter->GenerateGlobalIdsOn();
  contour(collection, { 70.5 });
  auto* output = vtkPartitionedDataSetCollection::SafeDownCast(filter->GetOutputDataObject(0));
  ASSERT_NE(output, nullptr);
  std::set<double> ids;
  for (unsigned block = 0; block < 60; ++block)
  {
    auto& surface = *vtkPolyData::SafeDownCast(output->GetPartition(block / 20, block % 20));
    EXPECT_TRUE(sameCells(
      surface, *stockContour(collection->GetPartition(block / 20, block % 20), { 70.5 })));
    for (vtkIdType point = 0; point < surface.GetNumberOfPoints(); ++point)
    {
      ids.insert(surface.GetPointData()->GetGlobalIds()->GetTuple1(point));
    }
  }
  EXPECT_EQ(ids.size(), output->GetNumberOfPoints());
}

TEST_P(ContourOfDatasets, RefinedCellsOfAnAmrAreCoveredOnce)
{
  vtkNew<vtkOverlappingAMR> amr;
  const Vector origin(0.0);
  initializeLevels(*amr, 2);
  amr->SetOrigin(origin.GetData());
  amr->SetGridDescription(vtkStructuredData::GetDataDescription(std::array{ 5, 5, 5 }.data()));
  for (const unsigned level : { 0U, 1U })
  {
    const Vector spacing(level == 0 ? 1 : 0.5);
    vtkNew<vtkUniformGrid> grid;
    grid->SetDimensions(5, 5, 5);
    grid->SetSpacing(spacing.GetData());
    sample(*grid, [](const Vector& point) { return point[0]; });
    amr->SetSpacing(level, spacing.GetData());
    amr->SetRefinementRatio(level, 2);
    amr->SetAMRBox(level, 0, vtkAMRBox(0, 0, 0, 3, 3, 3));
    amr->SetDataSet(level, 0, grid);
  }
  vtkAMRUtilities::BlankCells(amr);
  contour(amr, { 0.7 });
  std::vector<double> areas;
  for (vtkPolyData* surface :
    vtkCompositeDataSet::GetDataSets<vtkPolyData>(filter->GetOutputDataObject(0)))
  {
    areas.push_back(areaOf(*surface));
  }
  EXPECT_THAT(areas, testing::ElementsAre(12, 4));
  EXPECT_STREQ(filter->GetOutputDataObject(0)->GetClassName(), "vtkMultiBlockDataSet");
}

HALVIX_ON_EACH_BACKEND(ContourOfDatasets);

} // namespace
} // namespace halvix::test
