// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"

#include <vtkRTAnalyticSource.h>
#include <vtkUnsignedCharArray.h>

#include <random>

/// Small inputs on which other contouring tools have gone wrong.
namespace halvix::test
{
namespace
{

using ContourCases = ContourFixture;
using testing::Pair;

vtkSmartPointer<vtkImageData> cubeWithCore(Index size, double outer, double inner)
{
  return imageOf({ size, size, size },
    [&](Index i, Index j, Index k) {
      return std::min({ i, j, k }) > 0 && std::max({ i, j, k }) < size - 1 ? inner : outer;
    });
}

vtkSmartPointer<vtkImageData> ramp(const Shape& shape)
{
  return imageOf(shape, [](Index i, Index, Index) { return i; });
}

TEST_P(ContourCases, AnInnerBlockIsClosed)
{
  const Output surface = contour(cubeWithCore(4, -1, 1), { 0 });
  EXPECT_THAT(sizeOf(*surface), Pair(24, 44));
  EXPECT_NEAR(areaOf(*surface), 16.2173, 1e-4);
  EXPECT_TRUE(isClosed(*surface));
}

TEST_P(ContourCases, OneSampleGivesAnOctahedronThatFacesOutwards)
{
  const Output surface = contour(cubeWithCore(3, 0, 1), { 0.5 });
  ASSERT_THAT(sizeOf(*surface), Pair(6, 8));
  EXPECT_NEAR(areaOf(*surface), 1.7321, 1e-4);
  for (vtkIdType cell = 0; cell < 8; ++cell)
  {
    const vtkIdType corner = cornersOf(*surface, cell)[0];
    const Vector outward = Vector(surface->GetPoint(corner)) - Vector(1.0);
    EXPECT_GT(windingOf(*surface, cell).Dot(outward), 0);
    EXPECT_NEAR(vectorAt(*surface, "Normals", corner).Dot(outward), 0.5, 1e-6);
  }
}

TEST_P(ContourCases, TiesLeaveNoOpenEdge)
{
  std::mt19937 random(1);
  const auto image = imageOf(
    { 24, 24, 24 },
    [&](Index i, Index j, Index k) {
      return std::min({ i, j, k }) > 0 && std::max({ i, j, k }) < 23 ? random() % 4 : 0;
    },
    VTK_INT);
  filter->SetPartitions(3);
  const Output surface = contour(image, { 2 });
  EXPECT_TRUE(isClosed(*surface));
  for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point)
  {
    ASSERT_NEAR(vectorAt(*surface, "Normals", point).Norm(), 1, 1e-6);
  }
}

TEST_P(ContourCases, AxesAreNotMixedUp)
{
  const Output surface = contour(ramp({ 3, 4, 7 }), { 0.5 });
  EXPECT_THAT(sizeOf(*surface), Pair(28, 36));
  EXPECT_NEAR(areaOf(*surface), 18, 1e-9);
}

TEST_P(ContourCases, ANonFiniteOrMissingCentreGivesNothing)
{
  for (const double outer : { 0, 1 })
  {
    for (const double centre : { NAN, INFINITY, -INFINITY })
    {
      EXPECT_THAT(sizeOf(*contour(cubeWithCore(3, outer, centre), { 0.5 })), Pair(0, 0));
    }
  }
  const auto image = cubeWithCore(3, 1, -9999);
  EXPECT_THAT(sizeOf(*contour(image, { 0.5 })), Pair(6, 8));
  EXPECT_THAT(warnings.take(), testing::ElementsAre(testing::HasSubstr("-9999 lies far")));
  filter->UseMissingValueOn();
  EXPECT_THAT(sizeOf(*contour(image, { 0.5 })), Pair(0, 0));
  filter->SetMissingValue(5);
  EXPECT_THAT(sizeOf(*contour(image, { 0.5 })), Pair(6, 8));
  EXPECT_THAT(warnings.take(),
    testing::ElementsAre(
      testing::HasSubstr("no sample has that value"), testing::HasSubstr("-9999 lies far")));
}

TEST_P(ContourCases, AnyHiddenCornerEmptiesItsCell)
{
  const auto cell =
    imageOf({ 2, 2, 2 }, [](Index i, Index j, Index k) { return i + j + k == 0 ? 1 : -1; });
  vtkUnsignedCharArray* flags = cell->AllocatePointGhostArray();
  for (vtkIdType corner = 0; corner < 8; ++corner)
  {
    flags->FillValue(vtkDataSetAttributes::DUPLICATEPOINT);
    flags->Modified();
    EXPECT_THAT(sizeOf(*contour(cell, { 0 })), Pair(3, 1));
    flags->SetValue(corner, vtkDataSetAttributes::HIDDENPOINT);
    flags->Modified();
    EXPECT_THAT(sizeOf(*contour(cell, { 0 })), Pair(0, 0));
  }
}

TEST_P(ContourCases, OnlyHiddenRefinedAndDuplicateCellsAreLeftOut)
{
  using Ghost = vtkDataSetAttributes;
  const auto image = ramp({ 2, 3, 2 });
  vtkUnsignedCharArray* flags = image->AllocateCellGhostArray();
  for (const auto flag : { Ghost::DUPLICATECELL, Ghost::REFINEDCELL, Ghost::HIDDENCELL,
         Ghost::EXTERIORCELL, Ghost::HIGHCONNECTIVITYCELL })
  {
    flags->SetValue(1, flag);
    flags->Modified();
    const bool kept = flag == Ghost::EXTERIORCELL || flag == Ghost::HIGHCONNECTIVITYCELL;
    const Output surface = contour(image, { 0.5 });
    EXPECT_THAT(sizeOf(*surface), Pair(kept ? 6 : 4, kept ? 4 : 2));
    EXPECT_EQ(surface->GetCellGhostArray(), nullptr);
  }
}

TEST_P(ContourCases, ATurnedImageGivesATurnedPlane)
{
  const auto image = ramp({ 3, 3, 3 });
  image->SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1);
  const Output plane = contour(image, { 0.5 });
  EXPECT_THAT(std::vector(plane->GetBounds(), plane->GetBounds() + 6),
    testing::ElementsAre(-2, 0, 0.5, 0.5, 0, 2));
  for (vtkIdType point = 0; point < plane->GetNumberOfPoints(); ++point)
  {
    EXPECT_EQ(vectorAt(*plane, "Normals", point), Vector(0, -1, 0));
  }
}

TEST_P(ContourCases, CellDataFollowsEachOfTwoSurfaces)
{
  const auto image = ramp({ 3, 3, 3 });
  image->GetCellData()->AddArray(
    arrayOf("ids", VTK_INT, 8, 1, [](Index cell, int) { return cell; }));
  const Output surface = contour(image, { 1.5, 0.25 });
  std::vector<double> ids;
  for (vtkIdType cell = 0; cell < surface->GetNumberOfCells(); ++cell)
  {
    ids.push_back(surface->GetCellData()->GetArray("ids")->GetTuple1(cell));
  }
  EXPECT_EQ(ids, (std::vector<double>{ 1, 1, 3, 3, 5, 5, 7, 7, 0, 0, 2, 2, 4, 4, 6, 6 }));
}

TEST_P(ContourCases, TheWaveletHasItsTrianglesInAnyNumberOfPieces)
{
  vtkNew<vtkRTAnalyticSource> wavelet;
  filter->SetInputConnection(wavelet->GetOutputPort());
  filter->SetValue(0, 157);
  for (const int pieces : { 1, 2, 3 })
  {
    vtkIdType triangles = 0;
    for (int piece = 0; piece < pieces; ++piece)
    {
      filter->UpdatePiece(piece, pieces, 0);
      triangles += filter->GetOutput()->GetNumberOfCells();
    }
    EXPECT_EQ(triangles, 5504) << pieces;
  }
}

TEST_P(ContourCases, AFarOriginCollapsesNoTriangle)
{
  const auto image = noiseImage({ 9, 9, 9 }, 2);
  image->SetOrigin(1e7, 1e7, 1e7);
  image->SetSpacing(0.01, 0.01, 0.01);
  const Output surface = contour(image, { 50.5 });
  ASSERT_GT(surface->GetNumberOfCells(), 0);
  for (vtkIdType cell = 0; cell < surface->GetNumberOfCells(); ++cell)
  {
    ASSERT_GT(windingOf(*surface, cell).Norm(), 1e-9);
  }
}

HALVIX_ON_EACH_BACKEND(ContourCases);

} // namespace
} // namespace halvix::test
