// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"

#include <vtkContourFilter.h>
#include <vtkFlyingEdges3D.h>
#include <vtkTransform.h>

namespace halvix::test
{
namespace
{

using ContourOfImages = ContourFixture;

Output flyingEdges(vtkImageData* image, const std::vector<double>& isovalues)
{
  vtkNew<vtkFlyingEdges3D> reference;
  reference->ComputeGradientsOn();
  return surfaceFrom(*reference, image, isovalues);
}

TEST_P(ContourOfImages, EveryCaseGivesVtksTriangles)
{
  for (int pattern = 1; pattern < 255; ++pattern)
  {
    const auto cell = imageOf(
      { 2, 2, 2 }, [&](Index i, Index j, Index k) { return pattern >> (i + 2 * j + 4 * k) & 1; });
    EXPECT_TRUE(sameCells(*contour(cell, { 0.25 }), *flyingEdges(cell, { 0.25 }))) << pattern;
  }
}

TEST_P(ContourOfImages, NoiseEqualsFlyingEdges)
{
  filter->ComputeGradientsOn();
  unsigned seed = 0;
  for (const Shape& shape : awkwardVolumes)
  {
    for (const int type :
      { VTK_FLOAT, VTK_DOUBLE, VTK_SIGNED_CHAR, VTK_UNSIGNED_CHAR, VTK_SHORT, VTK_UNSIGNED_SHORT })
    {
      SCOPED_TRACE(text(testing::PrintToString(shape), " of type ", type));
      const auto image = noiseImage(shape, ++seed, type);
      const int* size = image->GetDimensions();
      image->SetExtent(-3, size[0] - 4, 5, size[1] + 4, 0, size[2] - 1);
      image->SetOrigin(1.5, -20, 3);
      image->SetSpacing(0.5, 1.25, 0.75);
      filter->SetPartitions(std::array{ 1, 2, 3, 7, 4 }[seed % 5]);
      const Output surface = contour(image, { 50.37, 91.13 });
      const Output expected = flyingEdges(image, { 50.37, 91.13 });
      EXPECT_EQ(sizeOf(*surface), sizeOf(*expected));
      EXPECT_TRUE(sameCells(*surface, *expected, { 2e-3, { "Normals", "Gradients" } }));
    }
  }
}

TEST_P(ContourOfImages, TiesEqualFlyingEdges)
{
  const auto image = noiseImage({ 20, 17, 13 }, 1, VTK_UNSIGNED_CHAR);
  EXPECT_TRUE(sameCells(*contour(image, { 50 }), *flyingEdges(image, { 50 })));
}

TEST_P(ContourOfImages, EveryVtkTypeGivesTheSameSurface)
{
  const Output expected = flyingEdges(noiseImage({ 9, 8, 7 }, 1), { 50.37 });
  for (const int type : { VTK_CHAR, VTK_INT, VTK_UNSIGNED_INT, VTK_LONG, VTK_UNSIGNED_LONG,
         VTK_LONG_LONG, VTK_UNSIGNED_LONG_LONG, VTK_ID_TYPE })
  {
    EXPECT_TRUE(sameCells(*contour(noiseImage({ 9, 8, 7 }, 1, type), { 50.37 }), *expected,
      { 1e-4, { "Normals", "value" } }))
      << type;
  }
  const auto checks = [](Index i, Index j, Index k) { return (i * j + k) % 2; };
  EXPECT_TRUE(sameCells(*contour(imageOf({ 5, 6, 7 }, checks, VTK_BIT), { 0.5 }),
    *flyingEdges(imageOf({ 5, 6, 7 }, checks), { 0.5 })));
}

TEST_P(ContourOfImages, FlatImagesGiveContoursLinesInEachPlane)
{
  for (const Shape& shape : { Shape{ 40, 37, 1 }, Shape{ 67, 1, 45 }, Shape{ 1, 3, 900 } })
  {
    const auto image = noiseImage(shape, 5);
    image->SetOrigin(3, 4, 5);
    image->SetSpacing(0.5, 2, 1);
    filter->SetPartitions(2);
    const Output lines = contour(image, { 50.37, 20.5 });
    vtkNew<vtkContourFilter> reference;
    const Output expected = surfaceFrom(*reference, image, { 50.37, 20.5 });
    EXPECT_EQ(lines->GetNumberOfLines(), lines->GetNumberOfCells());
    EXPECT_EQ(sizeOf(*lines), sizeOf(*expected));
    EXPECT_TRUE(sameCells(*lines, *expected, { 1e-3, { "value" }, {}, false }));
    EXPECT_EQ(lines->GetPointData()->GetNormals(), nullptr);
  }
}

TEST_P(ContourOfImages, NormalsAndWindingFollowAnyDirectionAndSpacing)
{
  const Vector slope(0.3, -1, 2);
  filter->ComputeGradientsOn();
  for (int mirrors = 0; mirrors < 16; ++mirrors)
  {
    const auto sign = [&](int bit) { return (mirrors >> bit & 1) != 0 ? -1.0 : 1.0; };
    vtkNew<vtkTransform> turn;
    turn->RotateWXYZ(25 + 40 * mirrors, 1, 2, 3);
    turn->Scale(1, sign(3), 1);
    const double* m = turn->GetMatrix()->GetData();
    const auto image = noiseImage({ 7, 6, 5 }, 0);
    image->SetExtent(-3, 3, -2, 3, -1, 3);
    // The middle column is sheared too.
    image->SetDirectionMatrix(m[0], m[1] + 0.3, m[2], m[4], m[5], m[6], m[8], m[9], m[10]);
    image->SetSpacing(0.5 * sign(0), 2 * sign(1), sign(2));
    sample(*image, [&](const Vector& point) { return point.Dot(slope); });
    const Output plane = contour(image, { 0.123 });
    ASSERT_GT(plane->GetNumberOfCells(), 0);
    for (vtkIdType point = 0; point < plane->GetNumberOfPoints(); ++point)
    {
      ASSERT_NEAR(Vector(plane->GetPoint(point)).Dot(slope), 0.123, 1e-5);
      ASSERT_LT((vectorAt(*plane, "Gradients", point) - slope).Norm(), 1e-9);
      ASSERT_LT((vectorAt(*plane, "Normals", point) + slope.Normalized()).Norm(), 1e-6);
    }
    for (vtkIdType cell = 0; cell < plane->GetNumberOfCells(); ++cell)
    {
      ASSERT_LT(windingOf(*plane, cell).Dot(slope), 1e-9) << mirrors;
    }
  }
}

TEST_P(ContourOfImages, PointPrecisionFollowsTheProperty)
{
  const auto image = noiseImage({ 5, 5, 5 }, 1, VTK_DOUBLE);
  const auto pointType = [&] { return contour(image, { 50.5 })->GetPoints()->GetDataType(); };
  EXPECT_EQ(pointType(), VTK_FLOAT);
  filter->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  EXPECT_EQ(pointType(), VTK_DOUBLE);
  image->SetOrigin(0, 1e5, 0);
  filter->SetOutputPointsPrecision(vtkAlgorithm::SINGLE_PRECISION);
  EXPECT_EQ(pointType(), VTK_FLOAT);
  filter->SetOutputPointsPrecision(vtkAlgorithm::DEFAULT_PRECISION);
  EXPECT_EQ(pointType(), VTK_DOUBLE);
}

HALVIX_ON_EACH_BACKEND(ContourOfImages);

} // namespace
} // namespace halvix::test
