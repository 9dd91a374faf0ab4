// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Meshes.h"
#include "Support/Seeds.h"

#include <vtkFlyingEdges3D.h>
#include <vtkNrrdReader.h>
#include <vtkReverseSense.h>
#include <vtkSTLReader.h>
#include <vtkSTLWriter.h>
#include <vtkUnstructuredGrid.h>

#include <unistd.h>

#include <filesystem>
#include <map>

/// InsideOut and AvoidSamples.
namespace halvix::test
{
namespace
{

class ContourSolids : public ContourFixture
{
protected:
  static vtkSmartPointer<vtkImageData> distanceToBall()
  {
    auto image = imageOf({ 24, 24, 24 }, [](Index, Index, Index) { return 0; });
    sample(*image, [](const Vector& point) { return (point - Vector(11.5)).Norm() - 6; });
    return image;
  }

  /// Noise of a few whole numbers, so that many samples equal an isovalue, on any kind of grid.
  static vtkSmartPointer<vtkDataSet> coarseNoise(Dice& dice, bool isFlat)
  {
    const Shape shape{ 3 + dice.below(9), 3 + dice.below(9), isFlat ? 1 : 3 + dice.below(9) };
    const auto image = imageOf(
      shape, [&](Index, Index, Index) { return dice.below(5); },
      dice.among({ VTK_UNSIGNED_CHAR, VTK_SHORT, VTK_LONG_LONG, VTK_FLOAT, VTK_DOUBLE }));
    const Vector signs(1, dice.among({ 1, -1 }), 1);
    const int kind = dice.below(4);
    if (kind < 2)
    {
      image->SetSpacing(signs.GetData());
      image->SetOrigin(kind * 1e5, 0, 0);
      return image;
    }
    return kind == 2 ? vtkSmartPointer<vtkDataSet>(rectilinearFrom(*image, signs))
                     : vtkSmartPointer<vtkDataSet>(curvilinearFrom(*image, signs));
  }

  /// Saves and reads the surface, and merges equal points. VTK's reader would also drop the
  /// triangles that collapse, which many others keep.
  static Output throughStl(vtkPolyData* surface)
  {
    const std::string path = text(testing::TempDir(), "HalvixContour", getpid(), ".stl");
    vtkNew<vtkSTLWriter> writer;
    writer->SetFileName(path.c_str());
    writer->SetFileTypeToBinary();
    writer->SetInputData(surface);
    writer->Write();
    vtkNew<vtkSTLReader> reader;
    reader->SetFileName(path.c_str());
    reader->MergingOff();
    reader->Update();
    std::filesystem::remove(path);
    vtkPolyData& read = *reader->GetOutput();
    auto merged = Output::New();
    merged->SetPoints(vtkNew<vtkPoints>());
    merged->SetPolys(vtkNew<vtkCellArray>());
    std::map<std::array<double, 3>, vtkIdType> numbers;
    for (vtkIdType cell = 0; cell < read.GetNumberOfCells(); ++cell)
    {
      std::vector<vtkIdType> corners = cornersOf(read, cell);
      for (vtkIdType& corner : corners)
      {
        std::array<double, 3> position{};
        read.GetPoint(corner, position.data());
        corner = numbers.emplace(position, numbers.size()).first->second;
        merged->GetPoints()->InsertPoint(corner, position.data());
      }
      merged->GetPolys()->InsertNextCell(3, corners.data());
    }
    return merged;
  }

  static Index edgesWithoutTwoFaces(vtkPolyData& surface)
  {
    std::map<std::pair<vtkIdType, vtkIdType>, int> faces;
    for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
    {
      const std::vector<vtkIdType> corners = cornersOf(surface, cell);
      for (int at = 0; at < 3; ++at)
      {
        ++faces[std::minmax(corners[at], corners[(at + 1) % 3])];
      }
    }
    return std::count_if(faces.begin(), faces.end(),
      [](const auto& edge) { return edge.first.first != edge.first.second && edge.second != 2; });
  }

  void expectWarning(const char* part)
  {
    EXPECT_THAT(warnings.take(), testing::ElementsAre(testing::HasSubstr(part)));
  }
};

TEST_P(ContourSolids, ASignedDistanceGivesItsBall)
{
  filter->CloseBordersOn();
  filter->InsideOutOn();
  filter->ComputeGradientsOn();
  const Output ball = contour(distanceToBall(), { 0 });
  EXPECT_NEAR(contentOf(*ball), 905, 0.03 * 905);
  for (vtkIdType point = 0; point < ball->GetNumberOfPoints(); ++point)
  {
    const Vector outward = (Vector(ball->GetPoint(point)) - Vector(11.5)).Normalized();
    ASSERT_GT(vectorAt(*ball, "Normals", point).Dot(outward), 0.99);
    ASSERT_GT(vectorAt(*ball, "Gradients", point).Dot(outward), 0.9);
  }
  EXPECT_NEAR(contentOf(*contour(distanceToBall(), { 1e300 })), 23 * 23 * 23, 1e-6);
  EXPECT_EQ(contour(distanceToBall(), { -1e300 })->GetNumberOfPoints(), 0);
}

TEST_P(ContourSolids, InsideOutIsFlyingEdgesReversed)
{
  const auto image = noiseImage({ 9, 8, 7 }, 1);
  const vtkNew<vtkFlyingEdges3D> reference;
  vtkNew<vtkReverseSense> reverse;
  reverse->SetInputData(surfaceFrom(*reference, image, { 30.5, 60.5 }));
  reverse->ReverseNormalsOn();
  reverse->Update();
  filter->InsideOutOn();
  EXPECT_TRUE(
    sameCells(*contour(image, { 30.5, 60.5 }), *reverse->GetOutput(), { 1e-3, { "Normals" } }));
}

TEST_P(ContourSolids, InsideOutTurnsWhatVtksFilterGives)
{
  const Mesh mesh = withLagrangeCell(unstructuredFrom(distanceToBall()));
  vtkNew<vtkReverseSense> reverse;
  reverse->SetInputData(contour(mesh, { 0 }));
  reverse->ReverseNormalsOn();
  reverse->Update();
  filter->InsideOutOn();
  const Output ball = contour(mesh, { 0 });
  EXPECT_TRUE(sameCells(*ball, *reverse->GetOutput(), { 1e-6, { "Normals" } }));
  EXPECT_NEAR(contentOf(*ball), 905, 0.03 * 905);

  filter->AvoidSamplesOn();
  filter->JoinBlocksOn();
  contour(mesh, { 0 });
  expectWarning("ignores AvoidSamples, JoinBlocks");
}

TEST_P(ContourSolids, ConvexPointSetsGiveAClosedBall)
{
  const Mesh mesh = withConvexPointSets(unstructuredFrom(distanceToBall()), 1);
  filter->InsideOutOn();
  const Output ball = contour(mesh, { 0 });
  EXPECT_TRUE(isClosed(*ball));
  EXPECT_NEAR(contentOf(*ball), 905, 0.03 * 905);
  EXPECT_EQ(mesh->GetCellType(0), VTK_CONVEX_POINT_SET);
}

TEST_P(ContourSolids, RandomInsidesAndOutsidesAreClosedAndFillTheGrid)
{
  filter->CloseBordersOn();
  filter->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  for (unsigned seed = 0; seed < numberIn("HALVIX_TEST_CASES", 40); ++seed)
  {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto grid = coarseNoise(dice, dice.oneIn(3));
    filter->SetPartitions(1 + dice.below(3));
    filter->InsideOutOff();
    const double all = contentOf(*contour(grid, { -1 }));
    const double isovalue = dice.among({ 1.5, 2.0, 3.0 });
    const double above = contentOf(*contour(grid, { isovalue }));
    filter->InsideOutOn();
    const Output below = contour(grid, { isovalue });
    EXPECT_TRUE(isClosed(*below));
    EXPECT_TRUE(usesEveryPoint(*below));
    // The faces of a curved grid are not plane, so their triangles matter.
    const double tolerance = vtkStructuredGrid::SafeDownCast(grid) ? 0.02 : 1e-8;
    EXPECT_NEAR(above + contentOf(*below), all, tolerance * std::abs(all));
  }
}

TEST_P(ContourSolids, RandomSolidsThatAvoidTheSamplesSurviveStl)
{
  filter->CloseBordersOn();
  for (unsigned seed = 0; seed < numberIn("HALVIX_TEST_CASES", 40); ++seed)
  {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto grid = coarseNoise(dice, false);
    filter->SetPartitions(1 + dice.below(3));
    filter->SetInsideOut(dice.oneIn(2));
    const double isovalue = 2 + dice.among({ 0.0, 1e-9, -1e-9 });
    filter->AvoidSamplesOff();
    const Output exact = contour(grid, { isovalue });
    filter->AvoidSamplesOn();
    const Output solid = contour(grid, { isovalue });
    ASSERT_EQ(sizeOf(*solid), sizeOf(*exact));
    const double farthest = grid->GetBounds()[0] > 1e4 ? 0.05 : 0.002;
    for (vtkIdType point = 0; point < solid->GetNumberOfPoints(); ++point)
    {
      ASSERT_LT((Vector(solid->GetPoint(point)) - Vector(exact->GetPoint(point))).Norm(), farthest);
    }
    const Output read = throughStl(solid);
    EXPECT_EQ(sizeOf(*read), sizeOf(*solid));
    EXPECT_EQ(edgesWithoutTwoFaces(*read), 0);
    for (vtkIdType cell = 0; cell < read->GetNumberOfCells(); ++cell)
    {
      ASSERT_GT(windingOf(*read, cell).Norm(), 0);
    }
  }
}

TEST_P(ContourSolids, LinesAvoidTheSamplesAndCarriedArraysFollow)
{
  const auto image = imageOf({ 3, 3, 1 }, [](Index i, Index j, Index) { return i == 1 && j == 1; });
  image->GetPointData()->AddArray(arrayOf("position", VTK_FLOAT, 9, 3,
    [&](Index point, int axis) { return image->GetPoint(point)[axis]; }));
  filter->AvoidSamplesOn();
  const Output ring = contour(image, { 1 });
  EXPECT_NEAR(contentOf(*ring), 2e-6, 1e-8);
  for (vtkIdType point = 0; point < ring->GetNumberOfPoints(); ++point)
  {
    EXPECT_LT((vectorAt(*ring, "position", point) - Vector(ring->GetPoint(point))).Norm(), 1e-6);
  }
}

TEST_P(ContourSolids, IsovaluesThatAreCloseToOneSampleStayApart)
{
  const auto peak = imageOf(
    { 3, 3, 3 }, [](Index i, Index j, Index k) { return i == 1 && j == 1 && k == 1 ? 1e4 : 0; });
  filter->AvoidSamplesOn();
  filter->CloseBordersOn();
  EXPECT_THAT(
    sizeOf(*throughStl(contour(peak, { 1e4, 1e4 - 1, 1, 2, -1 }))), testing::Pair(50, 80));
}

TEST_P(ContourSolids, WhatKeepsAvoidSamplesFromItsPurposeIsNamed)
{
  const auto image = noiseImage({ 9, 9, 9 }, 1);
  filter->AvoidSamplesOn();
  filter->CloseBordersOn();
  EXPECT_GT(edgesWithoutTwoFaces(*throughStl(contour(image, { 30, 60 }))), 0);
  expectWarning("Contour one isovalue at a time");

  image->SetOrigin(0, 5e6, 0);
  EXPECT_GT(edgesWithoutTwoFaces(*throughStl(contour(image, { 30 }))), 0);
  contour(image, { 31 });
  expectWarning("Move the grid nearer to the origin");

  // Only the coordinate along an edge must resolve it.
  image->SetSpacing(1e-3, 100, 1e-3);
  EXPECT_EQ(edgesWithoutTwoFaces(*throughStl(contour(image, { 30 }))), 0);
  image->SetSpacing(1, 1, 1);
  image->SetOrigin(0, 0, 0);
  EXPECT_EQ(edgesWithoutTwoFaces(*throughStl(contour(image, { 30 }))), 0);
}

TEST_P(ContourSolids, TheHeadScanSurvivesStl)
{
  const char* const folder = std::getenv("HALVIX_DATA_DIR");
  const std::string path = text(folder ? folder : "", "/volumes/headsq/quarter.nhdr");
  if (!std::filesystem::exists(path))
  {
    GTEST_SKIP() << "HALVIX_DATA_DIR does not name the real datasets.";
  }
  vtkNew<vtkNrrdReader> head;
  head->SetFileName(path.c_str());
  head->Update();
  filter->CloseBordersOn();
  EXPECT_EQ(edgesWithoutTwoFaces(*throughStl(contour(head->GetOutput(), { 1150 }))), 147);
  filter->AvoidSamplesOn();
  const Output read = throughStl(contour(head->GetOutput(), { 1150 }));
  EXPECT_EQ(edgesWithoutTwoFaces(*read), 0);
  EXPECT_NEAR(contentOf(*read), 573'001.7, 10);
}

HALVIX_ON_EACH_BACKEND(ContourSolids);

} // namespace
} // namespace halvix::test
