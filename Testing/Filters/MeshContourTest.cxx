// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Meshes.h"
#include "Subjects.h"
#include "Support/Seeds.h"

#include <vtkAppendFilter.h>
#include <vtkCellDataToPointData.h>
#include <vtkContourGrid.h>
#include <vtkTypeInt64Array.h>

#include <set>

namespace halvix::test
{
namespace
{

using ContourOfMeshes = ContourFixture;

Output contourByVtk(vtkDataObject* input, const std::vector<double>& isovalues)
{
  vtkNew<vtkContourGrid> reference;
  reference->ComputeNormalsOff();
  return surfaceFrom(*reference, input, isovalues);
}

std::multiset<std::array<double, 3>> verticesOf(vtkPolyData& surface)
{
  std::multiset<std::array<double, 3>> vertices;
  for (vtkIdType point = 0; point < surface.GetNumberOfPoints(); ++point)
  {
    const double* const at = surface.GetPoint(point);
    vertices.insert({ at[0], at[1], at[2] });
  }
  return vertices;
}

/// A flat mesh of quads, triangles, pixels, hexagons and strips over 0 to 6 in x and 0 to 5 in y.
Mesh flatMesh()
{
  const vtkNew<vtkPoints> points;
  for (int point = 0; point < 42; ++point)
  {
    points->InsertNextPoint(point % 7, std::floor(point / 7.0), 0);
  }
  auto mesh = Mesh::New();
  mesh->SetPoints(points);
  const auto add = [&](int type, const std::vector<vtkIdType>& corners)
  { mesh->InsertNextCell(type, static_cast<vtkIdType>(corners.size()), corners.data()); };
  for (vtkIdType at = 0; at < 6; ++at)
  {
    add(VTK_QUAD, { at, at + 1, at + 8, at + 7 });
    add(VTK_TRIANGLE, { at + 7, at + 8, at + 15 });
    add(VTK_POLYGON, { at + 7, at + 15, at + 14 });
    add(VTK_PIXEL, { at + 14, at + 15, at + 21, at + 22 });
  }
  for (vtkIdType at = 21; at < 27; at += 2)
  {
    add(VTK_POLYGON, { at, at + 1, at + 2, at + 9, at + 8, at + 7 });
  }
  add(VTK_TRIANGLE_STRIP, { 35, 28, 36, 29, 37, 30, 38, 31, 39, 32, 40, 33, 41, 34 });
  return mesh;
}

TEST_P(ContourOfMeshes, LinearCellsGiveVtksTrianglesAndArrays)
{
  for (unsigned seed = 0; seed < 6; ++seed)
  {
    const Mesh mesh = filledBox({ { 9, 8, 7 }, seed, false, seed % 2 == 1, seed % 3 == 0 });
    addNoise(*mesh, seed);
    mesh->GetPointData()->AddArray(arrayOf("other", VTK_DOUBLE, mesh->GetNumberOfPoints(), 2,
      [](Index at, int part) { return at % 17 + part; }));
    const Output surface = contour(mesh, { 30.5, 61.25 });
    const Output expected = contourByVtk(mesh, { 30.5, 61.25 });
    // VTK merges by position, and its voxels round otherwise than their neighbours.
    EXPECT_TRUE(seed % 2 == 0 || sizeOf(*surface) == sizeOf(*expected));
    EXPECT_TRUE(sameCells(*surface, *expected, { 1e-5, { "value", "other" }, { "cell" } }));
    EXPECT_THAT(reportOf(*surface), testing::StartsWith(backendLabel()));
    EXPECT_EQ(surface->GetPoints()->GetDataType(), VTK_DOUBLE);
  }
}

TEST_P(ContourOfMeshes, AnImageItsVoxelsAndItsHexahedraHaveTheSameVertices)
{
  const auto image = noiseImage({ 11, 9, 8 }, 3);
  filter->SetOutputPointsPrecision(vtkAlgorithm::SINGLE_PRECISION);
  const Output expected = contour(image, { 49.3 });
  vtkNew<vtkStructuredGrid> curvilinear;
  curvilinear->SetDimensions(11, 9, 8);
  curvilinear->SetPoints(unstructuredFrom(image)->GetPoints());
  curvilinear->GetPointData()->ShallowCopy(image->GetPointData());
  for (const auto& [mesh, type] : { std::pair(unstructuredFrom(image), VTK_VOXEL),
         std::pair(unstructuredFrom(curvilinear), VTK_HEXAHEDRON) })
  {
    ASSERT_EQ(mesh->GetCellType(0), type);
    const Output surface = contour(mesh, { 49.3 });
    EXPECT_EQ(verticesOf(*surface), verticesOf(*expected));
    EXPECT_TRUE(sameCells(*surface, *expected, { 1e-6 }));
  }
}

TEST_P(ContourOfMeshes, ABallInCellsOfAllTypesIsClosedAndFacesOutwards)
{
  const Vector middle(8.1, 7.9, 8);
  for (const bool isCareless : { false, true })
  {
    const Mesh mesh = filledBox({ { 16, 16, 16 }, 1, true, false, false, isCareless });
    sample(*mesh, [&](const Vector& point) { return -(point - middle).Norm(); });
    filter->ComputeGradientsOn();
    const Output ball = contour(mesh, { -7 });
    EXPECT_TRUE(isClosed(*ball) && usesEveryPoint(*ball));
    EXPECT_NEAR(contentOf(*ball) / (4 * M_PI / 3 * 343), 1, 0.02);
    double agreement = 0;
    for (vtkIdType point = 0; point < ball->GetNumberOfPoints(); ++point)
    {
      const Vector outwards = (Vector(ball->GetPoint(point)) - middle).Normalized();
      agreement += vectorAt(*ball, "Normals", point).Dot(outwards);
      ASSERT_GT(vectorAt(*ball, "Normals", point).Dot(outwards), 0);
      ASSERT_LT((vectorAt(*ball, "Gradients", point) + outwards).Norm(), 0.06);
    }
    EXPECT_GT(agreement / static_cast<double>(ball->GetNumberOfPoints()), 0.995);
  }
}

TEST_P(ContourOfMeshes, NormalsAreTheSumsOfTheTriangles)
{
  const Mesh mesh = filledBox({});
  addNoise(*mesh, 1);
  filter->InsideOutOn();
  const Output surface = contour(mesh, { 50.5 });
  std::vector sums(surface->GetNumberOfPoints(), Vector(0.0));
  for (vtkIdType cell = 0; cell < surface->GetNumberOfCells(); ++cell)
  {
    for (const vtkIdType point : cornersOf(*surface, cell))
    {
      sums[point] = sums[point] + windingOf(*surface, cell);
    }
  }
  ASSERT_GT(sums.size(), 100U);
  for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point)
  {
    ASSERT_LT((vectorAt(*surface, "Normals", point) - sums[point].Normalized()).Norm(), 1e-5);
  }
}

TEST_P(ContourOfMeshes, NoiseGivesSolidsThatFillTheBoxAndTheSameBitsForAnySplit)
{
  forEachSeed(32,
    [](unsigned seed)
    {
      Dice dice(seed);
      const bool streams = seed % 8 == 0;
      const Shape shape{ 1 + dice.below(7), streams ? 40 : 1 + dice.below(7),
        streams ? 30 : 1 + dice.below(7) };
      const bool isCareless = dice.oneIn(3);
      const Mesh mesh = filledBox({ shape, seed, true, dice.oneIn(2), dice.oneIn(2), isCareless });
      addNoise(*mesh, seed);
      mesh->GetCellData()->AddArray(
        arrayOf("heat", dice.among({ VTK_SHORT, VTK_DOUBLE, VTK_LONG_LONG }),
          mesh->GetNumberOfCells(), 1, [&](Index, int) { return dice.below(101); }));
      vtkNew<vtkHalvixContour> own;
      own->SetBackendToCPU();
      dice.oneIn(3)
        ? own->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "heat")
        : void();
      own->SetAvoidSamples(dice.oneIn(2));
      own->SetWideConnectivity(dice.oneIn(2));
      own->CloseBordersOn();
      const double isovalue = dice.among({ 50.0, 35.5 });
      double volume = 0;
      for (const bool insideOut : { true, false })
      {
        own->SetInsideOut(insideOut);
        const Output solid = surfaceFrom(*own, mesh, { isovalue });
        // A small mesh can lie on one side of the isovalue.
        EXPECT_TRUE((solid->GetNumberOfCells() == 0 || isClosed(*solid)) && usesEveryPoint(*solid));
        EXPECT_GE(contentOf(*solid), -1e-9);
        volume += contentOf(*solid);
      }
      EXPECT_NEAR(volume, static_cast<double>(samplesIn(shape)), 1e-7);

      own->SetCloseBorders(dice.oneIn(2) && !own->GetAvoidSamples());
      own->SetComputeGradients(dice.oneIn(3));
      own->SetGenerateGlobalIds(dice.oneIn(3));
      const Snapshot expected = snapshotOf(*surfaceFrom(*own, mesh, { isovalue, 60 }));
      own->SetBackend(static_cast<int>(GetParam()));
      for (const int partitions : { 1, 2 + dice.below(6) })
      {
        own->SetPartitions(partitions);
        own->SetMemoryLimit(streams ? 1 : 0);
        EXPECT_TRUE(agree(snapshotOf(*surfaceFrom(*own, mesh, { isovalue, 60 })), expected));
        EXPECT_TRUE(!streams || !onGpu() || own->GetPeakDeviceBytes() <= MiB);
      }
    });
}

TEST_P(ContourOfMeshes, ACellArrayIsAveragedAsVtkDoes)
{
  const Mesh mesh = filledBox({ { 7, 6, 5 }, 2, false });
  mesh->GetCellData()->SetScalars(arrayOf("heat", VTK_DOUBLE, mesh->GetNumberOfCells(), 1,
    [](Index cell, int) { return cell * cell % 23; }));
  vtkNew<vtkCellDataToPointData> average;
  average->SetInputData(mesh);
  average->Update();
  EXPECT_TRUE(sameCells(*contour(mesh, { 8.123 }), *contourByVtk(average->GetOutput(), { 8.123 }),
    { 1e-5, { "heat" } }));
}

TEST_P(ContourOfMeshes, CellsWithoutDataGiveNothingInAnySpelling)
{
  const Mesh clean = filledBox({ { 6, 6, 6 }, 4, false, true });
  addNoise(*clean, 4);
  const auto lacksData = [](Index point) { return point % 19 == 3; };
  const vtkNew<vtkIdList> corners;
  const auto touchesGap = [&](Index cell)
  {
    clean->GetCellPoints(cell, corners);
    return std::any_of(corners->begin(), corners->end(), lacksData) ? 1 : 0;
  };
  const Output expected = contourByVtk(pieceOf(*clean, touchesGap, 0, false), { 50.5 });
  const char* const ghosts = vtkDataSetAttributes::GhostArrayName();
  for (int spelling = 0; spelling < 6; ++spelling)
  {
    const vtkNew<vtkUnstructuredGrid> mesh;
    mesh->DeepCopy(clean);
    for (Index point = 3; point < mesh->GetNumberOfPoints() && spelling < 4; point += 19)
    {
      spelling < 3 ? mesh->GetPointData()->GetScalars()->SetTuple1(
                       point, std::array{ double{ NAN }, -HUGE_VAL, -9999.0 }[spelling])
                   : mesh->GetPoints()->SetPoint(point, 0, NAN, 0);
    }
    if (spelling == 4)
    {
      mesh->GetPointData()->AddArray(
        arrayOf(ghosts, VTK_UNSIGNED_CHAR, mesh->GetNumberOfPoints(), 1,
          [&](Index point, int)
          { return lacksData(point) ? vtkDataSetAttributes::HIDDENPOINT : 0; }));
    }
    if (spelling == 5)
    {
      mesh->GetCellData()->AddArray(arrayOf(ghosts, VTK_UNSIGNED_CHAR, mesh->GetNumberOfCells(), 1,
        [&](Index cell, int) { return touchesGap(cell) * vtkDataSetAttributes::HIDDENCELL; }));
    }
    filter->SetUseMissingValue(spelling == 2);
    const Output surface = contour(mesh, { 50.5 });
    EXPECT_TRUE(sameCells(*surface, *expected, { 1e-5 })) << spelling;
    EXPECT_EQ(sizeOf(*surface), sizeOf(*expected)) << spelling;
  }
}

TEST_P(ContourOfMeshes, FlatCellsGiveLinesThatCloseAlongTheBorder)
{
  const Mesh mesh = flatMesh();
  filter->CloseBordersOn();
  for (unsigned seed = 0; seed < 20; ++seed)
  {
    addNoise(*mesh, seed);
    filter->SetPartitions(1 + static_cast<int>(seed % 3));
    double area = 0;
    for (const bool insideOut : { false, true })
    {
      filter->SetInsideOut(insideOut);
      const Output lines = contour(mesh, { 50.5 });
      EXPECT_EQ(lines->GetNumberOfLines(), lines->GetNumberOfCells());
      EXPECT_TRUE(isClosed(*lines));
      EXPECT_GT(contentOf(*lines), 0);
      area += contentOf(*lines);
    }
    EXPECT_NEAR(area, 30, 1e-5);
  }
}

TEST_P(ContourOfMeshes, ASurfaceGivesVtksIsolines)
{
  const auto image = noiseImage({ 7, 6, 5 }, 1);
  image->GetPointData()->AddArray(
    arrayOf("other", VTK_FLOAT, 210, 1, [](Index at, int) { return at % 11; }));
  const Output surface = contour(image, { 50.5 });
  surface->GetPointData()->SetActiveScalars("other");
  EXPECT_TRUE(sameCells(*contour(surface, { 5.51 }),
    *contourByVtk(unstructuredFrom(surface), { 5.51 }), { 1e-5, { "other" }, {}, false }));
}

TEST_P(ContourOfMeshes, CellsOfMixedDimensionsGivePointsLinesAndTriangles)
{
  const Mesh mesh = filledBox({ { 4, 4, 4 }, 1, false });
  for (const auto& [type, corners] :
    std::vector<std::pair<int, std::vector<vtkIdType>>>{ { VTK_QUAD, { 1, 2, 7, 6 } },
      { VTK_LINE, { 1, 2 } }, { VTK_VERTEX, { 1 } }, { VTK_EMPTY_CELL, {} },
      { VTK_POLY_LINE, { 5, 6, 7, 8 } }, { VTK_TRIANGLE, { 6, 7, 12 } } })
  {
    mesh->GetCellData()->GetArray("cell")->InsertNextTuple1(static_cast<double>(
      mesh->InsertNextCell(type, static_cast<vtkIdType>(corners.size()), corners.data())));
  }
  sample(*mesh, [](const Vector& point) { return point[0]; });
  const Output expected = contourByVtk(mesh, { 1.3 });
  for (const int partitions : { 1, 3 })
  {
    filter->SetPartitions(partitions);
    const Output found = contour(mesh, { 1.3 });
    EXPECT_EQ(found->GetNumberOfVerts(), 2);
    EXPECT_EQ(found->GetNumberOfLines(), 2);
    EXPECT_EQ(sizeOf(*found), sizeOf(*expected));
    EXPECT_TRUE(sameCells(*found, *expected, { 1e-5, {}, { "cell" }, false }));
  }
}

TEST_P(ContourOfMeshes, CollapsedHexahedraGiveAClosedSurface)
{
  // Each wedge becomes a hexahedron with two corners twice, as many solvers write it.
  const Mesh given = filledBox({ { 5, 5, 5 }, 7, false });
  const vtkNew<vtkUnstructuredGrid> mesh;
  mesh->SetPoints(given->GetPoints());
  const vtkNew<vtkIdList> ids;
  for (Index cell = 0; cell < given->GetNumberOfCells(); ++cell)
  {
    given->GetCellPoints(cell, ids);
    const vtkIdType* const c = ids->GetPointer(0);
    given->GetCellType(cell) == VTK_WEDGE
      ? mesh->InsertNextCell(
          VTK_HEXAHEDRON, 8, std::array{ c[0], c[1], c[2], c[2], c[3], c[4], c[5], c[5] }.data())
      : mesh->InsertNextCell(given->GetCellType(cell), ids);
  }
  addNoise(*mesh, 2);
  EXPECT_TRUE(
    sameCells(*contour(mesh, { 50.5 }), *contourByVtk(mesh, { 50.5 }), { 1e-5, {}, {}, false }));
  filter->CloseBordersOn();
  EXPECT_TRUE(isClosed(*contour(mesh, { 50.5 })));
}

TEST_P(ContourOfMeshes, PointsAtOnePlaceAreOneUnlessTheirValuesOrIdsDiffer)
{
  using testing::ElementsAre;
  using testing::HasSubstr;
  // The larger mesh has more points than are searched at first.
  for (const Index side : { 6, 42 })
  {
    const Mesh whole = filledBox({ { side, side, side }, 1, side < 10 });
    const auto field = [](const Vector& point) { return point.Norm(); };
    const vtkNew<vtkAppendFilter> halves;
    for (const int half : { 0, 1 })
    {
      halves->AddInputData(pieceOf(
        *whole, [&](Index cell) { return 2 * cell / whole->GetNumberOfCells(); }, half, false));
    }
    halves->Update();
    const Mesh split = halves->GetOutput();
    const std::vector<double> level{ 0.87 * static_cast<double>(side) };
    sample(*whole, field);
    sample(*split, field);
    filter->CloseBordersOn();
    const Output expected = contour(whole, level);
    const Output found = contour(split, level);
    EXPECT_TRUE(isClosed(*found));
    EXPECT_EQ(verticesOf(*found), verticesOf(*expected));
    EXPECT_THAT(warnings.take(), ElementsAre());

    split->GetPointData()->SetScalars(arrayOf(
      "value", VTK_DOUBLE, split->GetNumberOfPoints(), 1, [](Index point, int) { return point; }));
    contour(split, { 50.5 });
    const Index twins = split->GetNumberOfPoints() - whole->GetNumberOfPoints();
    EXPECT_THAT(warnings.take(), ElementsAre(HasSubstr(text("is split at ", twins, " points"))));

    sample(*split, field);
    split->GetPointData()->SetGlobalIds(arrayOf(
      "ids", VTK_ID_TYPE, split->GetNumberOfPoints(), 1, [](Index point, int) { return point; }));
    EXPECT_GT(areaOf(*contour(split, level)), areaOf(*expected) + 1);
  }
}

TEST_P(ContourOfMeshes, WideIntegersLoseNoDigits)
{
  const Mesh mesh = filledBox({});
  const vtkNew<vtkTypeInt64Array> values;
  for (Index point = 0; point < mesh->GetNumberOfPoints(); ++point)
  {
    values->InsertNextValue((Index{ 1 } << 60) + std::lround(2 * mesh->GetPoint(point)[0]) - 5);
  }
  mesh->GetPointData()->SetScalars(values);
  const Output plane = contour(mesh, { 0x1p60 });
  EXPECT_THAT(std::vector(plane->GetBounds(), plane->GetBounds() + 6),
    testing::ElementsAre(2.5, 2.5, 0, 5, 0, 4));
}

HALVIX_ON_EACH_BACKEND(ContourOfMeshes);

} // namespace
} // namespace halvix::test
